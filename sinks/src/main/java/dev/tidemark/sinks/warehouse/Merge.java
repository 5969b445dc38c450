package dev.tidemark.sinks.warehouse;

import static java.util.stream.Collectors.joining;

import dev.tidemark.sinks.files.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The statements that bring a stage into its table. They rely on no key being enforced, and keep to
 * what Amazon Redshift documents too: no MERGE, no savepoint, no row address, and no alias for a
 * DELETE's table.
 */
final class Merge {
  private Merge() {}

  static String superseded(Stage stage) {
    return "DELETE FROM %1$s WHERE EXISTS (SELECT 1 FROM %1$s later WHERE later.%3$s > 0 AND later.%2$s = %1$s.%2$s AND later.%3$s > %1$s.%3$s)"
        .formatted(stage.table, Stage.IDENTITY, Stage.RUN);
  }

  static List<String> statements(Stage stage) {
    String table = Sql.identifier(stage.name);
    String delete =
        "DELETE FROM "
            + table
            + " USING "
            + stage.table
            + " WHERE "
            + stage.layout.keyFields().stream()
                .map(field ->
                    table + "." + field.sql() + " = " + stage.table + "." + stage.column(field))
                .collect(joining(" AND "));
    List<String> statements = new ArrayList<>();
    if (stage.replaces || !stage.layout.lacksKey()) {
      statements.add(stage.replaces ? "DELETE FROM " + table : delete);
    }
    statements.add(insert(stage, 1));
    if (stage.subtracts()) {
      // Copies of a row cannot be told apart, so all go, and those that should stay come back.
      String hash = Layout.ROW_HASH.sql();
      String numbered =
          IntStream.range(0, stage.layout.fields().size())
              .mapToObj(i -> "t." + stage.layout.fields().get(i).sql() + " AS c" + i)
              .collect(joining(", "));
      statements.add(
          "INSERT INTO %1$s (%2$s, %3$s) SELECT %2$s, 0 FROM (SELECT %4$s, gone.copies, ROW_NUMBER() OVER (PARTITION BY t.%5$s ORDER BY t.%5$s) AS n FROM %6$s t JOIN (SELECT %7$s, COUNT(*) AS copies FROM %1$s WHERE %3$s < 0 GROUP BY %7$s) gone ON gone.%7$s = t.%5$s) numbered WHERE n > copies"
              .formatted(
                  stage.table,
                  staged(stage),
                  Stage.DELTA,
                  numbered,
                  hash,
                  table,
                  stage.column(Layout.ROW_HASH)));
      statements.add(delete + " AND " + stage.table + "." + Stage.DELTA + " < 0");
      statements.add(insert(stage, 0));
    }
    return statements;
  }

  /** Counts the rows that the table lacks or has too often, against a stage of all its rows. */
  static String drift(Stage stage) {
    return "SELECT COALESCE(SUM(ABS(surplus)), 0) FROM (SELECT SUM(%3$s) AS surplus FROM (SELECT %2$s, %3$s FROM %1$s%4$s UNION ALL SELECT %5$s, -1 FROM %6$s) both_sides GROUP BY %2$s) counted"
        .formatted(
            stage.table,
            staged(stage),
            Stage.DELTA,
            stage.layout.lacksKey() ? "" : " WHERE " + Stage.DELTA + " > 0",
            named(stage),
            Sql.identifier(stage.name));
  }

  /** In the order of the key, so that an index is filled from one end to the other. */
  private static String insert(Stage stage, int delta) {
    return "INSERT INTO "
        + Sql.identifier(stage.name)
        + " ("
        + named(stage)
        + ") SELECT "
        + staged(stage)
        + " FROM "
        + stage.table
        + " WHERE "
        + Stage.DELTA
        + " = "
        + delta
        + stage.layout.keyFields().stream()
            .map(stage::column)
            .collect(joining(", ", " ORDER BY ", ""));
  }

  private static String named(Stage stage) {
    return stage.layout.fields().stream().map(Layout.Field::sql).collect(joining(", "));
  }

  private static String staged(Stage stage) {
    return stage.layout.fields().stream().map(stage::column).collect(joining(", "));
  }
}
