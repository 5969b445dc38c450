package dev.tidemark.sinks.archive;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.sinks.files.Scratch;
import dev.tidemark.sinks.read.Progress;
import dev.tidemark.sinks.read.SinkProblem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Merges each finished day into files sorted by key and order. It keeps no list of its own: any day
 * that has other files is due, so it finds what a crash or a late change has left.
 */
public final class Sorter {

  private record Part(Path split, int schema) {}

  private final Directory directory;
  private final Progress progress;

  Sorter(Directory directory, Progress progress) {
    this.directory = directory;
    this.progress = progress;
  }

  /** The days that the archive's watermark has passed. */
  public void sortFinishedDays() throws IOException {
    sortBefore(
        LocalDate.ofInstant(
            Instant.ofEpochMilli(directory.read().watermark().moment().asOfMillis()),
            ZoneOffset.UTC));
  }

  /** A day that fails holds up no other. */
  public void sortBefore(LocalDate end) throws IOException {
    SinkProblem failure = null;
    for (Path table : Directory.entries(directory.table(""))) {
      String name = table.getFileName().toString();
      directory.prune(name);
      for (Path day : Directory.entries(table)) {
        if (day.getFileName().toString().compareTo(end.toString()) < 0) {
          try {
            sort(name, day);
          } catch (SinkProblem e) {
            failure = e;
          }
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private void sort(String table, Path link) throws IOException {
    Path old = link.toRealPath();
    Map<Part, List<Path>> parts =
        Directory.files(old).stream()
            .collect(
                groupingBy(
                    file -> new Part(old.relativize(file).getName(0), Parquet.schemaOf(file)),
                    HashMap::new,
                    toList()));
    parts
        .values()
        .removeIf(files ->
            files.stream()
                .allMatch(file -> file.getFileName().toString().startsWith(Parquet.SORTED)));
    if (parts.isEmpty()) {
      return;
    }
    String day = link.getFileName().toString();
    Path version =
        directory
            .versions(table)
            .resolve(
                day
                    + "."
                    + (Long.parseLong(old.getFileName().toString().substring(day.length() + 1))
                        + 1));
    try (Scratch scratch = Scratch.at(directory.work("sort"));
        Connection duckDb = Parquet.connect(scratch.next())) {
      for (Map.Entry<Part, List<Path>> part : parts.entrySet()) {
        Path split = Files.createDirectories(version.resolve(part.getKey().split()));
        AtomicInteger count = new AtomicInteger();
        new RangeSort(
                duckDb,
                scratch,
                RangeSort.RANGE_BYTES,
                () ->
                    split.resolve(
                        Parquet.fileName(
                            String.format(
                                Locale.ROOT, "%s-%05d", Parquet.SORTED, count.incrementAndGet()),
                            part.getKey().schema())))
            .sort(part.getValue());
      }
    } catch (SQLException e) {
      throw Parquet.failed(e);
    }
    progress.stepped("sorted");
    directory.swap(
        table, day, version, parts.values().stream().flatMap(List::stream).collect(toSet()));
    progress.stepped("swapped");
    directory.prune(table);
    progress.note("Sorted " + day + " of " + table + ".");
  }
}
