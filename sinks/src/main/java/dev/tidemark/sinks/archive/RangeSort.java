package dev.tidemark.sinks.archive;

import dev.tidemark.sinks.files.Scratch;
import dev.tidemark.sinks.files.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Sorts any number of changes, a range of keys at a time, each into a file. DuckDB spills a sort to
 * disk, but needs memory for each run that it has spilled, so one sort must not grow with the day.
 */
final class RangeSort {
  /** Of the rows as text. DuckDB runs out of memory at about four times this. */
  static final long RANGE_BYTES = 4L << 30;

  private static final String ORDER = "_key, _cut, _place, _ordinal, _op <> 'd', _sequence";

  /**
   * Each range takes a pass over the input, so past this many they are divided in several steps.
   */
  private static final int MAX_WAYS = 8;

  private static final int SAMPLES = 4096;

  /**
   * The first place of a range. The cut is part of it, because one key may have most of the
   * changes.
   */
  private record Bound(String keyHex, String cut) {
    String isReached() {
      return "(_key > unhex('%1$s') OR _key = unhex('%1$s') AND _cut >= %2$s)"
          .formatted(keyHex, cut);
    }
  }

  private final Connection duckDb;
  private final Scratch scratch;
  private final long rangeBytes;
  private final Supplier<Path> outputs;

  /**
   * @param outputs names the sorted files, in their order
   */
  RangeSort(Connection duckDb, Scratch scratch, long rangeBytes, Supplier<Path> outputs) {
    this.duckDb = duckDb;
    this.scratch = scratch;
    this.rangeBytes = rangeBytes;
    this.outputs = outputs;
  }

  void sort(List<Path> files) throws SQLException, IOException {
    String changes = Parquet.read(files);
    // The alias is one that no column can have.
    long rowBytes =
        number(
            "SELECT coalesce(avg(strlen(CAST(_period AS VARCHAR))), 1)::BIGINT FROM (FROM "
                + changes
                + " USING SAMPLE 1024 ROWS) _period");
    long ranges = Math.ceilDiv(number("SELECT count(*) FROM " + changes) * rowBytes, rangeBytes);
    List<Bound> bounds = ranges > 1 ? bounds(changes, (int) Math.min(ranges, MAX_WAYS)) : List.of();
    for (int i = 0; i <= bounds.size(); i++) {
      String range =
          "FROM "
              + changes
              + " WHERE "
              + (i == 0 ? "true" : bounds.get(i - 1).isReached())
              + (i == bounds.size() ? "" : " AND NOT " + bounds.get(i).isReached());
      if (ranges <= MAX_WAYS || bounds.isEmpty()) {
        Parquet.copy(duckDb, range + " ORDER BY " + ORDER, outputs.get(), "");
      } else {
        Path part = scratch.next();
        Parquet.copy(duckDb, range, part, "");
        sort(List.of(part));
        Files.delete(part);
      }
    }
  }

  /** None is the least of the sample, so no range has all the rows and the dividing ends. */
  private List<Bound> bounds(String changes, int ways) throws SQLException {
    List<Bound> sample =
        Sql.rows(
                duckDb,
                "SELECT hex(_key), _cut FROM (SELECT _key, _cut FROM "
                    + changes
                    + " USING SAMPLE "
                    + SAMPLES
                    + " ROWS) ORDER BY _key, _cut")
            .stream()
            .map(row -> new Bound(row.getFirst(), row.getLast()))
            .toList();
    return IntStream.range(1, ways)
        .mapToObj(range -> sample.get(range * sample.size() / ways))
        .distinct()
        .filter(bound -> !bound.equals(sample.getFirst()))
        .toList();
  }

  private long number(String query) throws SQLException {
    return Long.parseLong(Sql.rows(duckDb, query).getFirst().getFirst());
  }
}
