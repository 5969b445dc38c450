package dev.tidemark.benchmarks;

import dev.tidemark.testbed.Database;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;

/** The usual way into a warehouse, with the rows already at hand and no Kafka to read. */
final class Upserts {
  private static final String UPSERT =
      """
      INSERT INTO upserted VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
        customer_id = excluded.customer_id, status = excluded.status, note = excluded.note, price = excluded.price,
        quantity = excluded.quantity, updated_at = excluded.updated_at, paid = excluded.paid
      """;

  private Upserts() {}

  /**
   * @param share of the changes, one in this many is timed, since the slow ways would take minutes
   * @param rewritten whether the driver sends a batch as statements of many rows
   */
  record Way(String title, int share, int batch, boolean commitEach, boolean rewritten) {}

  static final List<Way> WAYS =
      List.of(
          new Way("one by one, each committed", 20, 1, true, false),
          new Way("one by one, in one transaction", 10, 1, false, false),
          new Way("in batches of 1,000", 2, 1000, false, false),
          new Way("in rewritten batches of 1,000", 2, 1000, false, true));

  static void time(Database house, Way way, int rows) throws SQLException {
    int count = rows / way.share();
    long began = System.nanoTime();
    try (Connection connection =
            DriverManager.getConnection(
                house.jdbcUrl() + "&reWriteBatchedInserts=" + way.rewritten());
        PreparedStatement upsert = connection.prepareStatement(UPSERT)) {
      connection.setAutoCommit(way.commitEach());
      OffsetDateTime now = OffsetDateTime.now(ZoneOffset.UTC);
      for (int n = 1; n <= count; n++) {
        Object[] values = {
          n * Orders.STRIDE % rows + 1,
          (long) n,
          "paid",
          "0123456789abcdef0123456789abcdef",
          BigDecimal.valueOf(n % 100_000, 2),
          n,
          now,
          true
        };
        for (int i = 0; i < values.length; i++) {
          upsert.setObject(i + 1, values[i]);
        }
        upsert.addBatch();
        if (n % way.batch() == 0 || n == count) {
          upsert.executeBatch();
        }
      }
      connection.setAutoCommit(true);
    }
    System.out.printf(
        Locale.ROOT,
        "Upserts %s: %.1f thousand a second%n",
        way.title(),
        count * 1e6 / (System.nanoTime() - began));
  }
}
