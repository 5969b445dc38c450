package dev.tidemark.connector.postgres;

import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.schemas.table.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table or partition, with all that decides whether and how it can be published.
 *
 * @param root the table that it is served as
 * @param kind {@code pg_class.relkind}
 * @param identity {@code pg_class.relreplident}
 * @param identityIndex the name of the index that is its replica identity, or empty
 * @param path changes when a partition is detached and attached again
 * @param membership null unless the pipeline's publication lists it
 * @param trimmed whether that publication has a column list or a row filter for it
 * @param fullIsSafe false if {@code REPLICA IDENTITY FULL} would make its updates fail
 * @param hasPrimaryKey one that can be the replica identity
 */
record Relation(
    long oid,
    TableName name,
    long root,
    char kind,
    boolean logged,
    int lastColumn,
    long storage,
    long columnsVersion,
    char identity,
    String identityIndex,
    boolean owned,
    boolean readable,
    boolean rowSecurity,
    String path,
    @Nullable String membership,
    boolean trimmed,
    boolean fullIsSafe,
    boolean hasPrimaryKey) {
  private static final String QUERY = Sql.resource(Server.class, "relations.sql");

  static List<Relation> readAll(Connection connection, String publication) throws SQLException {
    return Sql.list(
        connection,
        QUERY,
        row ->
            new Relation(
                row.getLong("oid"),
                new TableName(row.getString("nspname"), row.getString("relname")),
                row.getLong("root"),
                row.getString("relkind").charAt(0),
                row.getBoolean("logged"),
                row.getInt("relnatts"),
                row.getLong("relfilenode"),
                row.getLong("columns_version"),
                row.getString("relreplident").charAt(0),
                row.getString("identity_index"),
                row.getBoolean("owned"),
                row.getBoolean("readable"),
                row.getBoolean("row_security"),
                row.getString("path"),
                row.getString("membership"),
                row.getBoolean("trimmed"),
                row.getBoolean("full_is_safe"),
                row.getBoolean("has_primary_key")),
        publication);
  }

  boolean holdsRows() {
    return kind != 'p';
  }

  boolean isFull() {
    return identity == 'f';
  }

  /** What keeps it from being loaded, however its changes are found. */
  @Nullable String unreadableBy(String user) {
    String quoted = Syntax.identifier(name);
    if (kind == 'f') {
      return "The partition "
          + quoted
          + " is a foreign table, whose changes happen elsewhere. Detach it, or leave the table out.";
    }
    if (!logged) {
      return quoted
          + " is unlogged, so its changes are not in the log, and a crash empties it. Leave it out, or run: ALTER TABLE "
          + quoted
          + " SET LOGGED;";
    }
    if (!readable) {
      return "The user may not read "
          + quoted
          + ". Run: GRANT USAGE ON SCHEMA "
          + Syntax.identifier(name.schema())
          + " TO "
          + user
          + "; GRANT SELECT ON "
          + quoted
          + " TO "
          + user
          + ";";
    }
    return rowSecurity
        ? "Row security would hide rows of "
            + quoted
            + " from a load. Run: ALTER ROLE "
            + user
            + " BYPASSRLS;"
        : null;
  }

  String setIdentity(String clause) {
    return "ALTER TABLE ONLY " + Syntax.identifier(name) + " REPLICA IDENTITY " + clause;
  }

  String addTo(String publication) {
    return "ALTER PUBLICATION "
        + Syntax.identifier(publication)
        + " ADD TABLE ONLY "
        + Syntax.identifier(name);
  }

  String dropFrom(String publication) {
    return "ALTER PUBLICATION "
        + Syntax.identifier(publication)
        + " DROP TABLE ONLY "
        + Syntax.identifier(name);
  }
}
