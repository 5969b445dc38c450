package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.schemas.topic.Pipeline;
import dev.tidemark.sinks.archive.Archive;
import dev.tidemark.sinks.archive.AsOf;
import dev.tidemark.sinks.archive.Sorter;
import dev.tidemark.sinks.read.SinkProblem;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "archive",
    description = "Keeps every change as Parquet files.",
    footerHeading = "%nExample:%n",
    footer = {"  tidemark archive --kafka kafka:9092 --to history"},
    subcommands = ArchiveCommand.ShowAsOf.class)
final class ArchiveCommand extends SinkCommand {
  private static final Duration SORT_PAUSE = Duration.ofMinutes(5);

  @Option(names = "--to", paramLabel = "DIR", description = "The archive.", order = 2)
  private @Nullable Path directory;

  @Option(
      names = "--period",
      paramLabel = "TIME",
      converter = Span.class,
      defaultValue = "1h",
      description = "What one file covers before its day is sorted (default: ${DEFAULT-VALUE}).",
      order = 4)
  private Duration period = Duration.ZERO;

  @Option(
      names = "--split",
      paramLabel = "TABLE=COLUMN",
      description = "Files of their own for each value of a column. May be repeated.",
      order = 5)
  private Map<String, String> splits = new HashMap<>();

  @Override
  int run(Map<String, String> all, Pipeline pipeline) throws IOException, InterruptedException {
    if (directory == null) {
      throw new ConfigException("Give --to, the archive's directory.");
    }
    try (Archive archive = new Archive(directory, period, splits, progress)) {
      if (!once) {
        Thread.ofPlatform().daemon().name("sorter").start(() -> sortForEver(archive.sorter()));
      }
      feed(all, archive, once);
      archive.sorter().sortFinishedDays();
    }
    return 0;
  }

  private void sortForEver(Sorter sorter) {
    while (true) {
      try {
        sorter.sortFinishedDays();
      } catch (IOException | UncheckedIOException | SinkProblem e) {
        progress.note("Sorting failed, and is tried again: " + e.getMessage());
      }
      LockSupport.parkNanos(SORT_PAUSE.toNanos());
    }
  }

  @Command(
      name = "as-of",
      description = "Prints a table as it stood, a line of JSON for each row.",
      footer = "  tidemark archive as-of 2027-01-04T12:00:00Z trades --from history")
  static final class ShowAsOf implements Callable<Integer> {
    @Parameters(
        index = "0",
        paramLabel = "TIME|POSITION",
        description = "Such as 2024-12-31T23:59:00Z or 0/16B3748.")
    private String when = "";

    @Parameters(index = "1", paramLabel = "TABLE", description = "table or schema.table")
    private String table = "";

    @Option(
        names = {"--from", "--to"},
        paramLabel = "DIR",
        description = "The archive (default: the present directory).")
    private @Nullable Path directory;

    @Option(names = "--sql", description = "Print the query for DuckDB instead.")
    private boolean sql;

    @ParentCommand private @Nullable ArchiveCommand parent;

    @Override
    public Integer call() throws IOException {
      AsOf asOf =
          new AsOf(
              requireNonNullElse(
                  directory, requireNonNullElse(requireNonNull(parent).directory, Path.of("."))),
              when,
              table);
      try (OutputStream out =
          new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16)) {
        if (sql) {
          out.write((asOf.sql() + ";\n").getBytes(UTF_8));
        } else {
          asOf.writeTo(out);
        }
      }
      return 0;
    }
  }
}
