package dev.tidemark.connector.postgres;

import dev.tidemark.connector.capture.Source;
import dev.tidemark.connector.capture.SourceProblem;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.schemas.cut.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The pipeline's replication slot, and the proof that it continues where the connector stopped. */
final class Slot {
  /** A position is only good on this history of this server, under this publication. */
  private record Identity(String system, long timeline, long publication) {
    /** Empty for that of another kind of capture or source. */
    static Optional<Identity> parse(String text) {
      return Optional.of(text)
          .filter(own -> own.matches("-?\\d+/\\d+/\\d+"))
          .map(own -> own.split("/", -1))
          .map(parts -> new Identity(parts[0], Long.parseLong(parts[1]), Long.parseLong(parts[2])));
    }

    @Override
    public String toString() {
      return system + "/" + timeline + "/" + publication;
    }
  }

  /** The position is null while the slot is being made, and once the server has invalidated it. */
  record State(boolean active, @Nullable Position confirmed, long retainedBytes) {}

  private final Connection connection;
  private final String name;

  Slot(Server server, Connection connection) throws SQLException {
    this.connection = connection;
    this.name = server.slot(connection);
  }

  String name() {
    return name;
  }

  Optional<State> state() throws SQLException {
    return Sql.first(
        connection,
        """
        SELECT active, CASE WHEN wal_status <> 'lost' AND to_jsonb(s) ->> 'invalidation_reason' IS NULL
                            THEN confirmed_flush_lsn END, pg_current_wal_lsn() - restart_lsn
        FROM pg_replication_slots s WHERE slot_name = ?
        """,
        row ->
            new State(
                row.getBoolean(1),
                row.getString(2) == null ? null : Position.parse(row.getString(2)),
                row.getLong(3)),
        name);
  }

  /** Goes on from the stored position if nothing after it is lost; otherwise makes a new slot. */
  Source.Start open(
      Connection log, long publication, String storedIdentity, Position stored, boolean giveUp)
      throws SQLException {
    Identity identity =
        Sql.one(
            log,
            "IDENTIFY_SYSTEM",
            row -> new Identity(row.getString(1), row.getLong(2), publication));
    Optional<State> state = state();
    if (state.isPresent() && state.get().active()) {
      throw inUse();
    }
    String gap =
        storedIdentity.isEmpty()
            ? null
            : giveUp
                ? "the source fails to send a part of its log"
                : gap(log, Identity.parse(storedIdentity).orElse(null), identity, state, stored);
    if (!storedIdentity.isEmpty() && gap == null) {
      return new Source.Start(identity.toString(), stored, null);
    }
    if (state.isPresent()) {
      drop();
    }
    return new Source.Start(identity.toString(), create(), gap);
  }

  private @Nullable String gap(
      Connection log,
      @Nullable Identity before,
      Identity now,
      Optional<State> state,
      Position stored)
      throws SQLException {
    if (before == null) {
      return "changes were captured in another way before";
    }
    if (!before.system().equals(now.system())) {
      return "the source is another server";
    }
    if (before.publication() != now.publication()) {
      return "the publication was dropped";
    }
    if (state.isEmpty()) {
      return "the replication slot is gone";
    }
    Position confirmed = state.get().confirmed();
    if (confirmed == null) {
      return "the source invalidated the replication slot";
    }
    if (stored.isBefore(confirmed)) {
      return "the replication slot was moved past changes that were never read";
    }
    return endOf(log, before.timeline(), now.timeline()).isBefore(stored)
        ? "the source lacks changes that were already read"
        : null;
  }

  /**
   * How far the server shares the history of an earlier timeline, such as that of an old primary.
   */
  private Position endOf(Connection log, long timeline, long current) throws SQLException {
    if (timeline == current) {
      return Server.logEnd(connection);
    }
    String history =
        timeline > current
            ? ""
            : Sql.one(log, "TIMELINE_HISTORY " + current, row -> row.getString(2));
    return history
        .lines()
        .map(line -> line.split("\t", -1))
        .filter(fields -> fields[0].equals(Long.toString(timeline)))
        .map(fields -> Position.parse(fields[1]))
        .findFirst()
        .orElse(Position.START);
  }

  /** Waits for the transactions that are writing. From version 17 on, standbys may keep a copy. */
  private Position create() throws SQLException {
    String failover = Server.version(connection) >= 17 ? ", failover => true" : "";
    Sql.execute(connection, "SET lock_timeout = 0");
    Position start =
        Sql.one(
            connection,
            "SELECT lsn FROM pg_create_logical_replication_slot(?, 'pgoutput'" + failover + ")",
            row -> Position.parse(row.getString(1)),
            name);
    Sql.execute(connection, "SET lock_timeout = '2s'");
    return start;
  }

  void drop() throws SQLException {
    Sql.one(connection, "SELECT pg_drop_replication_slot(?)", row -> true, name);
  }

  /** Ends whatever is reading the slot, and waits a little for it to go. */
  void evictReader() throws SQLException {
    Sql.list(
        connection,
        "SELECT pg_terminate_backend(active_pid, 5000) FROM pg_replication_slots WHERE slot_name = ? AND active",
        row -> true,
        name);
  }

  SourceProblem inUse() {
    return new SourceProblem(
        "The replication slot "
            + name
            + " is in use, so a pipeline of this name is running on this database.\nStop it, or use another name.");
  }
}
