package dev.tidemark.cli;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/** Prints rows with their cells lined up. */
final class Columns {
  private Columns() {}

  static void print(List<List<String>> rows) {
    int[] widths =
        IntStream.range(0, rows.isEmpty() ? 0 : rows.get(0).size())
            .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0))
            .toArray();
    for (List<String> row : rows) {
      // A table's name may hold a terminal's control characters.
      System.out.println(
          IntStream.range(0, widths.length)
              .mapToObj(column ->
                  row.get(column).replace('\n', ' ').replaceAll("\\p{Cc}", "?")
                      + " ".repeat(widths[column] - row.get(column).length()))
              .collect(joining("  "))
              .stripTrailing());
    }
  }
}
