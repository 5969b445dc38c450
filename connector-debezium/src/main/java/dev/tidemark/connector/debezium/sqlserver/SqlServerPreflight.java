package dev.tidemark.connector.debezium.sqlserver;

import dev.tidemark.connector.debezium.table.Finding;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.schemas.table.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** What the server, the database and the login must be like. */
final class SqlServerPreflight {
  private static final String QUERY = Sql.resource(SqlServer.class, "preflight.sql");

  private SqlServerPreflight() {}

  static List<Finding> findings(Connection connection) throws SQLException {
    List<Finding> findings = new ArrayList<>(Sql.one(connection, QUERY, SqlServerPreflight::read));
    if (findings.isEmpty()
        && Sql.exists(
            connection,
            "SELECT 1 FROM sys.dm_server_services WHERE servicename LIKE N'SQL Server Agent%' AND status <> 4")) {
      findings.add(
          new Finding(
              "SQL Server Agent is not running, so no changes are captured.\nStart it.", null));
    }
    if (!ZoneId.systemDefault().normalized().equals(ZoneOffset.UTC)) {
      findings.add(
          new Finding(
              "The worker's time zone is "
                  + ZoneId.systemDefault()
                  + ", so Debezium would shift times that it skips.\nStart the worker with -Duser.timezone=UTC.",
              null));
    }
    return findings;
  }

  /** The statement that has a table's changes captured. A partition switch would not be. */
  static String enable(TableName table) {
    return "EXEC sys.sp_cdc_enable_table @source_schema = "
        + SqlServer.literal(table.schema())
        + ", @source_name = "
        + SqlServer.literal(table.table())
        + ", @role_name = NULL, @supports_net_changes = 0;";
  }

  private static List<Finding> read(ResultSet row) throws SQLException {
    String user = SqlServer.quote(row.getString("user_name"));
    String marks = SqlServer.quote(SqlServer.MARKS_TABLE);
    List<Finding> findings = new ArrayList<>();
    if (!row.getBoolean("has_log_stats")) {
      findings.add(
          new Finding(
              "The server does not tell where its log ends.\nUse SQL Server 2016 SP2 or later.",
              null));
    }
    if (!row.getBoolean("is_cdc_enabled")) {
      findings.add(
          new Finding(
              "Change data capture is off for the database.", "EXEC sys.sp_cdc_enable_db;"));
    }
    if (!row.getBoolean("has_snapshots")) {
      findings.add(
          new Finding(
              "Snapshot isolation is off, so tables cannot be read while they are written.",
              "ALTER DATABASE CURRENT SET ALLOW_SNAPSHOT_ISOLATION ON;"));
    }
    if (!row.getBoolean("may_read")) {
      findings.add(
          new Finding(
              "The login cannot read the tables, their definitions and their changes.",
              "GRANT SELECT, VIEW DEFINITION, VIEW DATABASE STATE TO " + user + ";"));
    }
    if (!row.getBoolean("may_watch")) {
      findings.add(
          new Finding(
              "The login cannot see the log's end, or whom it blocks.",
              "EXEC master.sys.sp_executesql "
                  + SqlServer.literal(
                      "GRANT VIEW SERVER STATE TO " + SqlServer.quote(row.getString("login_name")))
                  + ";"));
    }
    if (!row.getBoolean("has_marks")) {
      findings.add(
          new Finding(
              "There is no table of marks, by which the connector knows that a transaction is whole.",
              "CREATE TABLE "
                  + marks
                  + " (pipeline nvarchar(40) PRIMARY KEY, beat int NOT NULL);"));
    }
    if (!row.getBoolean("captures_marks")) {
      findings.add(
          new Finding("The table of marks is not captured.", enable(SqlServer.MARKS_TABLE)));
    }
    if (!row.getBoolean("may_mark")) {
      findings.add(
          new Finding(
              "The login cannot write marks.",
              "GRANT INSERT, UPDATE ON " + marks + " TO " + user + ";"));
    }
    return findings;
  }
}
