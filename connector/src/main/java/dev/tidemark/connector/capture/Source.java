package dev.tidemark.connector.capture;

import dev.tidemark.schemas.cut.Position;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One connected spell with the source, used by one thread. Any {@link SQLException} ends it, and
 * the connector starts again from what Kafka has committed.
 */
public interface Source extends AutoCloseable {
  /**
   * Where the log goes on.
   *
   * @param identity to be stored with the position, which means nothing on another log
   * @param gap why changes since the stored position are lost, if they are
   */
  record Start(String identity, Position position, @Nullable String gap) {}

  /**
   * @param asOfMillis when the source last stood at the position, by the connector's clock
   */
  record Pulse(long asOfMillis, long retainedBytes) {}

  /** Connects, and blocks until the log is open. */
  interface Opener {
    /**
     * @param identity from the last {@link Start}; empty for a new pipeline
     * @param giveUp whether to go on after a gap, because the log at the position cannot be read
     * @param onEvents called, from any thread, when {@link #poll} has something new
     */
    Source open(String identity, Position position, boolean giveUp, Runnable onEvents)
        throws SQLException;
  }

  Start start();

  /** The next events, or null. They are whole transactions, or a piece of one that is large. */
  @Nullable List<LogEvent> poll() throws SQLException;

  /**
   * Whether the next events begin a transaction whose end has not been read from the source yet.
   */
  boolean largeTransactionIsNext();

  /** Lets the source discard its log up to a position that Kafka has committed. */
  void release(Position position);

  /** A position that the log will reach. Whatever had committed before the call lies before it. */
  Position mark() throws SQLException;

  /**
   * Call often. Besides answering, this keeps the log moving while captured tables are idle.
   *
   * @param commitMillis of the last transaction read, by the source's clock
   */
  Pulse pulse(Position reached, long commitMillis) throws SQLException;

  /** Whether every schema change shows in the log as a {@link LogEvent.SchemaHint}. */
  boolean announcesSchemaChanges();

  /** Gives schema changes that were not announced, and lie before the position, time to show. */
  void awaitSchemaChanges(Position reached) throws SQLException;

  /** Whether the last look at the catalog saw what the transaction did. */
  boolean catalogSees(long transaction);

  /** The chosen tables as they are now, or null if nothing changed since the last call. */
  @Nullable List<SourceTable> changedCatalog() throws SQLException;

  /** Arranges, in the background, that the log carries these segments and no others. */
  void capture(Set<Long> segments);

  /** The reader has a connection of its own. This method is safe from any thread. */
  ChunkReader openReader() throws SQLException;

  /** Runs a computation on rows of its inputs, and returns a row of its results for each. */
  List<@Nullable String[]> compute(Computation computation, List<@Nullable String[]> rows)
      throws SQLException;

  @Override
  void close();
}
