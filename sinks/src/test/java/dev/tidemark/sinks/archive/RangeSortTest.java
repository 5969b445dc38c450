package dev.tidemark.sinks.archive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.sinks.files.Scratch;
import dev.tidemark.sinks.files.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RangeSortTest {
  private static final int ROWS = 20_000;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hash(i) % 5000 | i // 100 | true
          CASE WHEN i % 10 = 0 THEN hash(i) % 50 ELSE 7 END | i // 100 | true
          7 | 1 | false
          """)
  void filesHoldEveryChangeOnceAndFollowOnEachOther(
      String key, String cut, boolean divisible, @TempDir Path directory) throws Exception {
    Path input = directory.resolve("input.parquet");
    List<Path> outputs = new ArrayList<>();
    try (Scratch scratch = Scratch.at(directory.resolve("work"));
        Connection duckDb = Parquet.connect(scratch.next())) {
      Parquet.copy(
          duckDb,
          "SELECT 'u' AS _op, unhex(printf('%x', "
              + key
              + ")) AS _key, "
              + cut
              + " AS _cut, i AS _place, 0 AS _ordinal, i AS _sequence FROM range("
              + ROWS
              + ") r (i) ORDER BY hash(i + 1)",
          input,
          "");
      new RangeSort(
              duckDb,
              scratch,
              100_000,
              () -> {
                outputs.add(directory.resolve(outputs.size() + ".parquet"));
                return outputs.getLast();
              })
          .sort(List.of(input));

      assertThat(Sql.rows(duckDb, "FROM " + Parquet.read(outputs)))
          .hasSize(ROWS)
          .isEqualTo(
              Sql.rows(duckDb, "FROM " + Parquet.read(List.of(input)) + " ORDER BY _key, _place"));
      assertThat(outputs).hasSizeBetween(divisible ? 8 : 1, divisible ? 40 : 1);
    }
  }
}
