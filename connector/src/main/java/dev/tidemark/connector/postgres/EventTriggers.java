package dev.tidemark.connector.postgres;

import dev.tidemark.connector.capture.SourceProblem;
import dev.tidemark.connector.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The event triggers, by which the log announces schema changes. */
record EventTriggers(Connection connection, String name) {
  private static final Logger LOG = LoggerFactory.getLogger(EventTriggers.class);
  private static final String SCRIPT = Sql.resource(Server.class, "event-triggers.sql");

  String script() {
    return SCRIPT
        .replace("{schema}", Syntax.identifier(name))
        .replace("{ahead}", Syntax.identifier(name + "_ahead"))
        .replace("{before}", Syntax.identifier(name + "_before"))
        .replace("{name}", Syntax.literal(name))
        .replace("{hint}", Syntax.literal(PgOutput.SCHEMA_HINT));
  }

  boolean exist() throws SQLException {
    return Sql.exists(connection, "SELECT FROM pg_event_trigger WHERE evtname = ?", name);
  }

  void installIfAllowed() throws SQLException {
    if (!exist()) {
      try {
        Sql.execute(connection, script());
      } catch (SQLException e) {
        if (SourceProblem.isPassing(e)) {
          throw e;
        }
        LOG.info(
            "No event trigger ({}), so the catalog is checked before each cut",
            SourceProblem.describe(e));
      }
    }
  }

  void drop() throws SQLException {
    String schema = Syntax.identifier(name);
    if (exist()) {
      Sql.execute(
          connection,
          "DROP FUNCTION "
              + schema
              + ".after_ddl, "
              + schema
              + ".note_path, "
              + schema
              + ".before_ddl CASCADE; DROP SCHEMA "
              + schema);
    }
  }
}
