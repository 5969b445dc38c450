package dev.tidemark.connector.debezium.oracle;

import dev.tidemark.connector.debezium.table.Finding;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.schemas.table.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What the database and the user must be like. */
final class OraclePreflight {
  private static final String RIGHTS = Sql.resource(Oracle.class, "rights.sql");
  private static final String CATALOG_ROLE = "SELECT_CATALOG_ROLE";
  private static final List<String> NEEDED =
      List.of(
          CATALOG_ROLE,
          "EXECUTE_CATALOG_ROLE",
          "LOGMINING",
          "SELECT ANY TABLE",
          "SELECT ANY TRANSACTION",
          "EXECUTE ON DBMS_FLASHBACK");

  private OraclePreflight() {}

  static List<Finding> findings(Connection connection) throws SQLException {
    Oracle.Session session = Oracle.session(connection);
    Set<String> rights = Set.copyOf(Sql.list(connection, RIGHTS, row -> row.getString(1)));
    List<Finding> findings = ofUser(session, rights);
    if (rights.contains(CATALOG_ROLE)) {
      findings.addAll(
          Sql.one(
              connection,
              "SELECT log_mode, supplemental_log_data_min, (SELECT COUNT(*) FROM v$thread WHERE enabled <> 'DISABLED') FROM v$database",
              OraclePreflight::ofDatabase));
    }
    if (!Sql.exists(
        connection, "SELECT 1 FROM user_tables WHERE table_name = '" + Oracle.MARKS_TABLE + "'")) {
      String marks = Oracle.quote(new TableName(session.user(), Oracle.MARKS_TABLE));
      findings.add(
          new Finding(
              "There is no table of marks, by which the connector knows that a transaction is whole. Its owner needs a quota.",
              "CREATE TABLE "
                  + marks
                  + " (pipeline NVARCHAR2(40) PRIMARY KEY, beat NUMBER(1) NOT NULL, SUPPLEMENTAL LOG DATA (ALL) COLUMNS);"));
    }
    return findings;
  }

  static List<Finding> ofUser(Oracle.Session session, Set<String> rights) {
    List<Finding> findings = new ArrayList<>();
    if ("CDB$ROOT".equals(session.container())) {
      findings.add(
          new Finding(
              "The service is that of the root container, which holds no tables to capture.\nName the pluggable database's service in source.url.",
              null));
    }
    boolean pluggable = session.container() != null;
    Stream.concat(NEEDED.stream(), pluggable ? Stream.of("SET CONTAINER") : Stream.empty())
        .filter(right -> !rights.contains(right))
        .forEach(right ->
            findings.add(
                new Finding(
                    "The user lacks "
                        + right
                        + (pluggable
                            ? ". It must be a common user, and be granted this in the root container."
                            : "."),
                    "GRANT "
                        + right
                        + " TO "
                        + Oracle.quote(session.user())
                        + (pluggable ? " CONTAINER = ALL;" : ";"))));
    return findings;
  }

  private static List<Finding> ofDatabase(ResultSet row) throws SQLException {
    List<Finding> findings = new ArrayList<>();
    if (!row.getString(1).equals("ARCHIVELOG")) {
      findings.add(
          new Finding(
              "The database does not archive its log, so changes cannot be read.\nMount it, run ALTER DATABASE ARCHIVELOG, and open it.",
              null));
    }
    if (row.getString(2).equals("NO")) {
      findings.add(
          new Finding(
              "Supplemental logging is off, so LogMiner cannot tell rows. Turn it on in the root container, if there is one.",
              "ALTER DATABASE ADD SUPPLEMENTAL LOG DATA;"));
    }
    if (row.getInt(3) > 1) {
      findings.add(
          new Finding(
              "The database has several redo threads, as RAC does, whose commits may arrive out of order.\nUse a single instance.",
              null));
    }
    return findings;
  }
}
