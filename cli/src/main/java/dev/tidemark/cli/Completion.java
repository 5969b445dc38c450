package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Prints a script that completes commands and options in Bash and Zsh.",
    footer = "%nUse it with: source <(tidemark completion)")
final class Completion implements Runnable {
  @Spec private @Nullable CommandSpec spec;

  @Override
  public void run() {
    System.out.print(AutoComplete.bash("tidemark", requireNonNull(spec).root().commandLine()));
  }
}
