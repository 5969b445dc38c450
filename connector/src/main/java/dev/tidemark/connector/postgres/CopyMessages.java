package dev.tidemark.connector.postgres;

import dev.tidemark.schemas.topic.Pipeline;
import java.io.IOException;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;

/**
 * Reads the data messages of a copy in bounded memory. The driver would allocate whatever length a
 * message announces, so one row of a gigabyte would end the worker on every start. It has no
 * setting for that, so data is read from its stream here. Notices are dropped, and all other
 * messages are left to it.
 */
final class CopyMessages {
  /** Room for the largest row that can be allowed, old and new, in hexadecimal. */
  private static final int MAX_BYTES = 2 * Pipeline.MAX_RECORD_BYTES;

  private static final int HEAD_BYTES = 64;

  private final CopyOut copy;
  private final PGStream stream;
  private boolean cutShort;

  CopyMessages(Connection connection, CopyOut copy) throws SQLException {
    this.copy = copy;
    try {
      Field field = QueryExecutorBase.class.getDeclaredField("pgStream");
      field.setAccessible(true);
      this.stream =
          (PGStream) field.get(connection.unwrap(BaseConnection.class).getQueryExecutor());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(
          "The PostgreSQL driver is not the one that the connector comes with.", e);
    }
  }

  /** Null at the end of the copy. */
  byte @Nullable [] next() throws SQLException {
    cutShort = false;
    try {
      // After a notice, the driver would go on and read the next row itself.
      while (stream.peekChar() == 'N') {
        stream.receiveChar();
        stream.skip(stream.receiveInteger4() - Integer.BYTES);
      }
      if (stream.peekChar() != 'd') {
        return copy.readFromCopy();
      }
      stream.receiveChar();
      int length = stream.receiveInteger4() - Integer.BYTES;
      cutShort = length > MAX_BYTES;
      byte[] message = stream.receive(cutShort ? HEAD_BYTES : length);
      for (int left = length - message.length; left > 0; ) {
        left -= stream.receive(Math.min(left, 1 << 16)).length;
      }
      return message;
    } catch (IOException e) {
      throw new SQLException(
          "The connection to the source was lost: " + e.getMessage(), "08006", e);
    }
  }

  /** Whether the last message was too large, and only its start was kept. */
  boolean wasCutShort() {
    return cutShort;
  }
}
