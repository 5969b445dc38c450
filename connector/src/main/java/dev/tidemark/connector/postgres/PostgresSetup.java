package dev.tidemark.connector.postgres;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.connector.capture.Problems;
import dev.tidemark.connector.capture.Setup;
import dev.tidemark.connector.capture.Source;
import dev.tidemark.connector.capture.SourceProblem;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.schemas.cut.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** A pipeline that reads PostgreSQL's log. */
final class PostgresSetup implements Setup {
  private static final Duration LOCK_PATIENCE = Duration.ofSeconds(20);

  private final ConnectorSettings settings;
  private final Server server;

  PostgresSetup(ConnectorSettings settings) {
    this.settings = settings;
    this.server = new Server(settings);
  }

  @Override
  public Source open(String identity, Position position, boolean giveUp, Runnable onEvents)
      throws SQLException {
    return PostgresSource.open(settings, identity, position, giveUp, onEvents);
  }

  @Override
  public Optional<String> leftBehind() {
    return Optional.of("The replication slot stays in the source, and keeps its log,");
  }

  @Override
  public void check() throws SQLException {
    try (Connection connection = server.connect()) {
      List<String> problems =
          new ArrayList<>(Preflight.serverProblems(settings, server, connection));
      problems.addAll(Preflight.tableProblems(settings, server, connection));
      Problems.requireNone(problems);
    }
  }

  /**
   * Throws if another process reads the pipeline's slot, and goes on doing so for a few seconds.
   */
  @Override
  public void requireUnused() throws SQLException {
    try (Connection connection = server.connect()) {
      awaitUnused(new Slot(server, connection));
    }
  }

  @Override
  public String script() throws SQLException {
    try (Connection connection = server.connect()) {
      String user =
          Sql.one(connection, "SELECT quote_ident(current_user)", row -> row.getString(1));
      List<String> lines =
          new ArrayList<>(
              List.of(
                  "-- Run as a superuser, in the source database.",
                  "",
                  "-- This one takes effect when PostgreSQL restarts.",
                  "ALTER SYSTEM SET wal_level = logical;",
                  "-- Caps the log that any slot keeps, also while Tidemark is not running.",
                  "ALTER SYSTEM SET max_slot_wal_keep_size = '"
                      + (settings.logCapBytes() >> 20)
                      + "MB';",
                  "SELECT pg_reload_conf();",
                  "",
                  "ALTER ROLE " + user + " REPLICATION;"));
      if (Publication.read(connection, server.name()).isEmpty()) {
        lines.add(Publication.create(server.name(), Server.version(connection)) + ";");
      }
      EventTriggers triggers = new EventTriggers(connection, server.name());
      if (!triggers.exist()) {
        lines.addAll(List.of("", "-- Lets the log announce schema changes.", triggers.script()));
      }
      lines.add("SET lock_timeout = '1s';");
      List<Relation> relations = Relation.readAll(connection, server.name());
      Set<Long> roots =
          relations.stream()
              .filter(relation ->
                  relation.oid() == relation.root() && settings.captures(relation.name()))
              .map(Relation::oid)
              .collect(toSet());
      List<Relation> chosen =
          relations.stream()
              .filter(relation ->
                  roots.contains(relation.root())
                      && relation.kind() == 'r'
                      && relation.logged()
                      && (relation.fullIsSafe()
                          || relation.identity() == 'i'
                          || (relation.identity() == 'd' && relation.hasPrimaryKey())))
              .toList();
      chosen.stream()
          .map(relation -> relation.name().schema())
          .distinct()
          .forEach(schema ->
              lines.add(
                  "GRANT USAGE ON SCHEMA " + Syntax.identifier(schema) + " TO " + user + ";"));
      lines.add(new Alterations(connection, server.name()).noteFor(chosen) + ";");
      for (Relation relation : chosen) {
        lines.add("GRANT SELECT ON " + Syntax.identifier(relation.name()) + " TO " + user + ";");
        // One transaction: published without its identity, a table might refuse updates.
        String identity =
            relation.isFull() || !relation.fullIsSafe() ? "" : relation.setIdentity("FULL") + "; ";
        String publish = relation.membership() == null ? relation.addTo(server.name()) + "; " : "";
        if (!(identity + publish).isEmpty()) {
          lines.add("BEGIN; " + identity + publish + "COMMIT;");
        }
      }
      return String.join("\n", lines) + "\n";
    }
  }

  /** Removes the slot, the publication and the event triggers, and restores replica identities. */
  @Override
  public void teardown() throws SQLException {
    try (Connection connection = server.connect()) {
      dropSlot(connection);
      Alterations alterations = new Alterations(connection, server.name());
      Instant deadline = Instant.now().plus(LOCK_PATIENCE);
      while (!alterations.publishOnly(Set.of())) {
        if (Instant.now().isAfter(deadline)) {
          throw new SourceProblem(
              "The slot is gone, but open transactions keep some tables from getting their replica identity back.\nRun teardown again when they have ended.");
        }
        LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
      }
      try {
        alterations.dropPublication();
        new EventTriggers(connection, server.name()).drop();
      } catch (SQLException e) {
        throw new SourceProblem(
            "The slot is gone, but the rest is not: "
                + SourceProblem.describe(e)
                + "\nRun teardown as the user who ran the set-up.",
            e);
      }
    }
  }

  @Override
  public void forget() throws SQLException {
    try (Connection connection = server.connect()) {
      dropSlot(connection);
    }
  }

  @Override
  public OptionalLong enforceCap() throws SQLException {
    try (Connection connection = server.connect()) {
      Slot slot = new Slot(server, connection);
      long retained = slot.state().map(Slot.State::retainedBytes).orElse(0L);
      if (retained <= settings.logCapBytes()) {
        return OptionalLong.empty();
      }
      slot.evictReader();
      slot.drop();
      return OptionalLong.of(retained);
    }
  }

  private void dropSlot(Connection connection) throws SQLException {
    Slot slot = new Slot(server, connection);
    if (awaitUnused(slot)) {
      slot.drop();
    }
  }

  /** Returns whether the slot exists. A reader that has just died takes a moment to let go. */
  private static boolean awaitUnused(Slot slot) throws SQLException {
    for (int attempt = 0; attempt < 30; attempt++) {
      Optional<Slot.State> state = slot.state();
      if (state.isEmpty() || !state.get().active()) {
        return state.isPresent();
      }
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }
    throw slot.inUse();
  }
}
