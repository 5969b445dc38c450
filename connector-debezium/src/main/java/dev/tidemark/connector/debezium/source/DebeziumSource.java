package dev.tidemark.connector.debezium.source;

import dev.tidemark.connector.capture.ChunkReader;
import dev.tidemark.connector.capture.Computation;
import dev.tidemark.connector.capture.LogEvent;
import dev.tidemark.connector.capture.Segment;
import dev.tidemark.connector.capture.Source;
import dev.tidemark.connector.capture.SourceProblem;
import dev.tidemark.connector.capture.SourceTable;
import dev.tidemark.connector.debezium.log.Engine;
import dev.tidemark.connector.debezium.log.Transactions;
import dev.tidemark.connector.debezium.table.Table;
import dev.tidemark.connector.jdbc.Access;
import dev.tidemark.connector.jdbc.KeyReader;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.schemas.cut.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A connected source. Its engine reads for one set of table definitions; when that changes, the
 * session ends, and the next one starts an engine for the new set.
 */
final class DebeziumSource implements Source, Vendor.Surroundings {
  private final Vendor vendor;
  private final Connection connection;
  private final CatalogWatch catalog;
  private final Start start;
  private final long tables;
  private final Trail trail;
  private final Pulses pulses;
  private final Engine engine;
  private long horizon;
  private boolean described;

  DebeziumSource(
      ConnectorSettings settings,
      Vendor vendor,
      Connection connection,
      CatalogWatch catalog,
      Start start,
      Runnable onEvents)
      throws SQLException {
    Place place = Place.parse(start.identity()).orElseThrow();
    this.vendor = vendor;
    this.connection = connection;
    this.catalog = catalog;
    this.start = start;
    horizon = place.look().horizon();
    tables = catalog.digest(horizon);
    trail = new Trail(place, start.position(), tables);
    pulses = new Pulses(vendor, connection, settings.pipeline().name(), trail);
    List<Table> streamed = catalog.streamed(horizon);
    engine =
        new Engine(
            vendor.engineSettings(
                connection,
                streamed.stream().map(Table::name).toList(),
                place.look(),
                start.position()),
            sink -> new Transactions(start.position(), streamed, vendor::commit, sink),
            onEvents);
  }

  /** The identity moves on with the log, as it is asked for anew with each commit. */
  @Override
  public Start start() {
    return new Start(trail.offer().text(), start.position(), start.gap());
  }

  @Override
  public @Nullable List<LogEvent> poll() throws SQLException {
    List<LogEvent> events = engine.events().poll();
    if (events != null) {
      trail.handedOut(events);
    }
    return events;
  }

  @Override
  public boolean largeTransactionIsNext() {
    return engine.events().largeTransactionIsNext();
  }

  /** Neither database keeps its log for a reader, so there is nothing to let go of. */
  @Override
  public void release(Position position) {
    trail.commit();
  }

  @Override
  public Position mark() throws SQLException {
    return pulses.mark();
  }

  @Override
  public Pulse pulse(Position reached, long commitMillis) throws SQLException {
    pulses.beatIfDue();
    return new Pulse(trail.asOfMillis(), 0);
  }

  @Override
  public boolean announcesSchemaChanges() {
    return false;
  }

  /** Both logs are read well after their commits have become visible. */
  @Override
  public void awaitSchemaChanges(Position reached) {}

  @Override
  public boolean catalogSees(long transaction) {
    return true;
  }

  @Override
  public @Nullable List<SourceTable> changedCatalog() throws SQLException {
    boolean changed = catalog.look();
    long committed = trail.horizon();
    if ((changed || committed != horizon) && catalog.digest(committed) != tables) {
      throw new SQLException("The tables have changed, so the log is opened again.", "40001");
    }
    horizon = committed;
    if (described && !changed) {
      return null;
    }
    described = true;
    return catalog.describe(horizon);
  }

  /** The log carries every chosen table that the DBA has set up. */
  @Override
  public void capture(Set<Long> segments) {}

  @Override
  public ChunkReader openReader() throws SQLException {
    return new PatientReader(new KeyReader(vendor.dialect(this)), vendor::isPassing);
  }

  @Override
  public List<@Nullable String[]> compute(Computation computation, List<@Nullable String[]> rows)
      throws SQLException {
    try {
      return vendor.compute(connection, computation, rows);
    } catch (SQLException e) {
      // The message may quote a row's value.
      throw SourceProblem.isPassing(e) ? e : new SQLException("error " + e.getErrorCode(), "HY000");
    }
  }

  @Override
  public @Nullable Access access(Segment segment) {
    Table table = catalog.table(segment.name());
    return table == null || table.digest() != segment.storage() ? null : table.access();
  }

  @Override
  public Position reached() {
    return trail.reached();
  }

  @Override
  public boolean exists(String query) throws SQLException {
    return Sql.exists(connection, query);
  }

  @Override
  public void close() {
    engine.close();
    Sql.drop(connection);
  }
}
