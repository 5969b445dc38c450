package dev.tidemark.connector.postgres;

import dev.tidemark.connector.capture.ChunkReader;
import dev.tidemark.connector.capture.Computation;
import dev.tidemark.connector.capture.LogEvent;
import dev.tidemark.connector.capture.Problems;
import dev.tidemark.connector.capture.Source;
import dev.tidemark.connector.capture.SourceProblem;
import dev.tidemark.connector.capture.SourceTable;
import dev.tidemark.connector.jdbc.Preparer;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.schemas.cut.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A connected PostgreSQL source. */
final class PostgresSource implements Source {
  private final Server server;
  private final Connection connection;
  private final Start start;
  private final LogStream log;
  private final CatalogWatch catalog;
  private final SchemaLocks schemaLocks;
  private final Pulses pulses;
  private final @Nullable Preparer preparer;
  private @Nullable Connection computing;

  static Source open(
      ConnectorSettings settings,
      String identity,
      Position position,
      boolean giveUp,
      Runnable onEvents)
      throws SQLException {
    Server server = new Server(settings);
    Connection connection = server.connect();
    Connection log = null;
    try {
      Problems.requireNone(Preflight.serverProblems(settings, server, connection));
      log = server.connectForLog();
      return new PostgresSource(
          settings, server, connection, log, identity, position, giveUp, onEvents);
    } catch (SQLException | RuntimeException e) {
      Sql.drop(connection);
      Sql.drop(log);
      throw e;
    }
  }

  private PostgresSource(
      ConnectorSettings settings,
      Server server,
      Connection connection,
      Connection logConnection,
      String identity,
      Position position,
      boolean giveUp,
      Runnable onEvents)
      throws SQLException {
    this.server = server;
    this.connection = connection;
    // The slot comes second: pgoutput fails on log from before its publication.
    if (settings.alterSource()) {
      new Alterations(connection, server.name()).createPublication();
      new EventTriggers(connection, server.name()).installIfAllowed();
    }
    long publication =
        Publication.read(connection, server.name()).orElseThrow(this::publicationDropped).oid();
    Slot slot = new Slot(server, connection);
    start = slot.open(logConnection, publication, identity, position, giveUp);
    catalog =
        new CatalogWatch(
            connection,
            settings,
            () ->
                new LogEligibility(
                    connection,
                    settings,
                    Publication.read(connection, server.name())
                        .filter(found -> found.oid() == publication)
                        .orElseThrow(this::publicationDropped)));
    schemaLocks = new SchemaLocks(connection);
    pulses = new Pulses(connection, slot.name(), server.name());
    long recent = Snapshot.current(connection).end();
    log =
        new LogStream(
            logConnection, slot.name(), server.name(), start.position(), recent, onEvents);
    preparer =
        settings.alterSource()
            ? new Preparer(
                server::connect,
                (own, wanted, again) ->
                    new Alterations(own, server.name()).keepPublishing(wanted, again))
            : null;
  }

  private SourceProblem publicationDropped() {
    return new SourceProblem("The publication " + server.name() + " was dropped.");
  }

  @Override
  public Start start() {
    return start;
  }

  @Override
  public @Nullable List<LogEvent> poll() throws SQLException {
    return log.events().poll();
  }

  @Override
  public boolean largeTransactionIsNext() {
    return log.events().largeTransactionIsNext();
  }

  @Override
  public void release(Position position) {
    log.release(position);
  }

  @Override
  public Position mark() throws SQLException {
    return pulses.mark();
  }

  @Override
  public Pulse pulse(Position reached, long commitMillis) throws SQLException {
    return pulses.pulse(reached, commitMillis);
  }

  @Override
  public boolean announcesSchemaChanges() {
    return catalog.announcesChanges();
  }

  @Override
  public void awaitSchemaChanges(Position reached) throws SQLException {
    schemaLocks.awaitCommitsBefore(reached);
  }

  @Override
  public boolean catalogSees(long transaction) {
    return catalog.sees(transaction);
  }

  @Override
  public @Nullable List<SourceTable> changedCatalog() throws SQLException {
    return catalog.changedTables();
  }

  @Override
  public void capture(Set<Long> segments) {
    if (preparer != null) {
      preparer.want(segments);
    }
  }

  @Override
  public ChunkReader openReader() throws SQLException {
    return new BlockReader(server, () -> {});
  }

  @Override
  public List<@Nullable String[]> compute(Computation computation, List<@Nullable String[]> rows)
      throws SQLException {
    if (computing == null) {
      computing = server.connectForRows();
    }
    return Expressions.compute(computing, computation, rows);
  }

  @Override
  public void close() {
    log.close();
    if (preparer != null) {
      preparer.close();
    }
    Sql.drop(computing);
    Sql.drop(connection);
  }
}
