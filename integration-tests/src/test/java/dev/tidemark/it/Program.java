package dev.tidemark.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A program in another language, which answers each line of input with one line. */
final class Program implements AutoCloseable {
  private final String name;
  private final Path errors;
  private final Process process;
  private final Writer input;
  private final BufferedReader output;

  Program(Path directory, List<String> command) throws IOException {
    name = command.get(0);
    errors = Files.createTempFile(directory, "errors", ".log");
    process = builder(directory, command).redirectError(errors.toFile()).start();
    input = process.outputWriter(UTF_8);
    output = process.inputReader(UTF_8);
  }

  /** Runs a command that must succeed, and gives its output. */
  static String run(Path directory, List<String> command) throws IOException, InterruptedException {
    Path log = Files.createTempFile(directory, "output", ".log");
    Process process =
        builder(directory, command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean succeeded = process.waitFor(10, MINUTES) && process.exitValue() == 0;
      assertThat(succeeded)
          .withFailMessage("%s failed:%n%s", command, Files.readString(log))
          .isTrue();
      return Files.readString(log);
    } finally {
      process.destroyForcibly();
    }
  }

  /** From a folder of the tests' resources. */
  static void copy(String folder, Path directory, String... names) throws IOException {
    for (String name : names) {
      try (InputStream in = Program.class.getResourceAsStream(folder + "/" + name)) {
        Files.copy(in, directory.resolve(name));
      }
    }
  }

  /** What the directory's {@code package.json} names. */
  static void install(Path directory) throws IOException, InterruptedException {
    run(directory, List.of("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"));
  }

  /** Runs a file of Node's tests, with its arguments. */
  static void test(Path directory, String... call) throws IOException, InterruptedException {
    assertThat(
            run(
                directory,
                Stream.concat(Stream.of("node", "--test-reporter=tap"), Stream.of(call)).toList()))
        .contains("# fail 0")
        .doesNotContain("# pass 0");
  }

  private static ProcessBuilder builder(Path directory, List<String> command) {
    return new ProcessBuilder(command).directory(directory.toFile());
  }

  String ask(String line) {
    try {
      input.append(line).append('\n').flush();
      String answer = output.readLine();
      return answer == null ? "It has ended: " + Files.readString(errors) : answer;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** At the end of its input it must stop promptly, with no complaint. */
  @Override
  public void close() throws IOException, InterruptedException {
    try {
      input.close();
      assertThat(process.waitFor(10, SECONDS)).as("%s has stopped", name).isTrue();
      assertThat(Files.readString(errors)).as(name).isEmpty();
      assertThat(process.exitValue()).as(name).isZero();
    } finally {
      process.destroyForcibly();
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
