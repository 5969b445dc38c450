package dev.tidemark.cli;

import dev.tidemark.cli.stack.Stop;
import dev.tidemark.connector.TidemarkSourceConnector;
import dev.tidemark.connector.capture.SourceProblem;
import dev.tidemark.sinks.read.SinkProblem;
import java.sql.SQLException;
import org.apache.kafka.common.config.ConfigException;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** Exit status: 0 done, 1 failed or found a difference, 2 wrong call. */
@Command(
    name = "tidemark",
    description = "Keeps a live, queryable copy of database tables.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    usageHelpAutoWidth = true,
    abbreviateSynopsis = true,
    subcommands = {
      Demo.class,
      Up.class,
      Serve.class,
      ShowStatus.class,
      Verify.class,
      TableCommand.Reload.class,
      TableCommand.Suspend.class,
      TableCommand.Resume.class,
      Codegen.class,
      ArchiveCommand.class,
      SinkCommand.IntoWarehouse.class,
      SinkCommand.ToRedis.class,
      SourceCommand.SetupSql.class,
      SourceCommand.Teardown.class,
      Completion.class
    })
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    java.util.logging.LogManager.getLogManager().reset();
    System.exit(commands().execute(arguments));
  }

  static CommandLine commands() {
    CommandLine commands =
        new CommandLine(new Main())
            // An argument that starts with @ is a value, not the name of a file of arguments.
            .setExpandAtFiles(false)
            .setParameterExceptionHandler(Main::wrongCall)
            .setExecutionExceptionHandler((failure, _, _) -> failed(failure));
    // Set here, since the commands would inherit it from the annotation.
    commands
        .getCommandSpec()
        .usageMessage()
        .footer(
            "",
            "Start with 'tidemark demo'. 'tidemark COMMAND --help' lists a command's options.",
            "Exit status: 0 done, 1 failed or found a difference, 2 wrong call.");
    return commands;
  }

  private static int wrongCall(CommandLine.ParameterException failure, String[] arguments) {
    CommandLine command = failure.getCommandLine();
    // The message may quote a misplaced source URL.
    System.err.println(
        String.valueOf(failure.getMessage())
            .replaceAll("(://[^:/@\\s]*:).*@", "$1...@")
            .replaceAll("(?i)(password=)\\S*", "$1..."));
    if (arguments.length == 0) {
      command.usage(System.err);
    } else if (!CommandLine.UnmatchedArgumentException.printSuggestions(
        failure, command.getErr())) {
      System.err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    }
    return CommandLine.ExitCode.USAGE;
  }

  private static int failed(Exception failure) {
    if (failure instanceof ConfigException) {
      System.err.println(failure.getMessage());
      return CommandLine.ExitCode.USAGE;
    }
    LoggerFactory.getLogger(Main.class).error("Stopped", failure);
    if (failure instanceof Stop
        || failure instanceof SinkProblem
        || failure instanceof SourceProblem) {
      System.err.println(failure.getMessage());
    } else {
      System.err.println(
          failure instanceof SQLException sql
              ? "The source failed: " + SourceProblem.describe(sql)
              : "Tidemark failed: " + failure);
    }
    return CommandLine.ExitCode.SOFTWARE;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"tidemark " + TidemarkSourceConnector.VERSION};
    }
  }
}
