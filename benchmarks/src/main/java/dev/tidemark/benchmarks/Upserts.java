package dev.tidemark.benchmarks;

import dev.tidemark.testbed.Database;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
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

  static void time(Database house, String title, int count, int rows, int batch, boolean commitEach)
      throws SQLException {
    long began = System.nanoTime();
    // The driver then sends a batch as statements of many rows.
    try (Connection connection =
            DriverManager.getConnection(house.jdbcUrl() + "&reWriteBatchedInserts=true");
        PreparedStatement upsert = connection.prepareStatement(UPSERT)) {
      connection.setAutoCommit(commitEach);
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
        if (n % batch == 0 || n == count) {
          upsert.executeBatch();
        }
      }
      connection.setAutoCommit(true);
    }
    System.out.printf(
        Locale.ROOT,
        "Upserts %s: %.1f thousand a second%n",
        title,
        count * 1e6 / (System.nanoTime() - began));
  }
}
