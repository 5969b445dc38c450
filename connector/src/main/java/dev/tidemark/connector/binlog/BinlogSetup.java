package dev.tidemark.connector.binlog;

import dev.tidemark.connector.capture.Problems;
import dev.tidemark.connector.capture.Setup;
import dev.tidemark.connector.capture.Source;
import dev.tidemark.connector.jdbc.Filters;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.connector.mysql.Catalog;
import dev.tidemark.connector.mysql.Rights;
import dev.tidemark.connector.mysql.Server;
import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.schemas.cut.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A pipeline that reads the binlog. It makes nothing in the source. */
final class BinlogSetup implements Setup {
  /** A server setting that must have one value, if the server has it at all. */
  private record Demand(String variable, String value, String otherwise) {}

  private static final List<Demand> DEMANDS =
      List.of(
          new Demand("binlog_format", "ROW", "the binlog holds statements in place of rows"),
          new Demand("binlog_row_image", "FULL", "the binlog lacks some columns"),
          new Demand("binlog_row_value_options", "", "the binlog holds only parts of JSON values"),
          new Demand("binlog_transaction_compression", "OFF", "the binlog cannot be read"),
          new Demand("log_bin_compress", "OFF", "the binlog cannot be read"));

  private final Server server;

  BinlogSetup(ConnectorSettings settings) {
    server = new Server(settings);
  }

  @Override
  public Source open(String identity, Position position, boolean giveUp, Runnable onEvents)
      throws SQLException {
    Connection connection = server.connect();
    try {
      Problems.requireNone(serverProblems(connection));
      return new BinlogSource(
          server,
          connection,
          BinlogFiles.open(server, connection, identity, position, giveUp),
          onEvents);
    } catch (SQLException | RuntimeException e) {
      Sql.drop(connection);
      throw e;
    }
  }

  @Override
  public void check() throws SQLException {
    try (Connection connection = server.connect()) {
      List<String> problems = serverProblems(connection);
      // Reading the catalog takes rights.
      if (problems.isEmpty()) {
        problems.addAll(
            Problems.of(
                server.settings(),
                BinlogSource.describe(server, Catalog.read(server, connection))));
      }
      Problems.requireNone(problems);
    }
  }

  private List<String> serverProblems(Connection connection) throws SQLException {
    Map<String, String> variables =
        Sql.map(
            connection,
            "SHOW GLOBAL VARIABLES",
            row -> row.getString(1),
            row -> String.valueOf(row.getString(2)));
    List<String> problems = new ArrayList<>(Filters.problems(server.settings()));
    for (Demand demand : DEMANDS) {
      String value = variables.getOrDefault(demand.variable(), demand.value());
      if (!value.equals(demand.value())) {
        problems.add(
            demand.variable()
                + " is '"
                + value
                + "', so "
                + demand.otherwise()
                + ".\nRun: SET GLOBAL "
                + demand.variable()
                + " = '"
                + demand.value()
                + "'; put it in the server's option file too, and have the writers reconnect.");
      }
    }
    Rights rights = new Rights(server, connection);
    if (!server.isMariaDb()) {
      rights.demand(
          Snapshots.WRITERS, "see which commits are under way", "SELECT ON performance_schema.*");
      if (rights.problems().isEmpty()
          && !Sql.exists(connection, "SELECT 1 FROM performance_schema.metadata_locks")) {
        problems.add(
            "The performance schema shows no metadata locks, so a load cannot tell which commits it sees.\nSet performance_schema = ON in the server's option file, leave the instrument wait/lock/metadata/sql/mdl on, and restart it.");
      }
    }
    if ("ON".equals(variables.get("log_bin"))) {
      checkLog(connection, rights, problems);
    } else {
      problems.add(
          "The binlog is off, so changes cannot be read.\nSet log_bin and server_id in the server's option file and restart it, or use --capture triggers.");
    }
    problems.addAll(rights.problems());
    return problems;
  }

  private void checkLog(Connection connection, Rights rights, List<String> problems)
      throws SQLException {
    try {
      try (Dump dump =
          new BinlogFiles(server, connection).read(BinlogFiles.end(server, connection))) {
        dump.next();
      }
      String database = server.settings().source().database();
      if (BinlogFiles.status(
          server, connection, row -> leavesOut(database, row.getString(3), row.getString(4)))) {
        problems.add(
            "binlog_do_db or binlog_ignore_db keeps a captured database out of the binlog.\nRemove that option and restart the server, or name a logged database in the source URL.");
      }
    } catch (SQLException e) {
      if (!Rights.isDenial(e)) {
        throw e;
      }
      rights.lacks("read the binlog", "REPLICATION SLAVE, REPLICATION CLIENT ON *.*");
    }
  }

  private boolean leavesOut(String database, String only, String ignored) {
    return only.isEmpty()
        ? Stream.of(ignored.split(",", -1)).anyMatch(name -> !name.isEmpty() && server.covers(name))
        : !List.of(only.split(",", -1)).contains(database);
  }

  @Override
  public String script() throws SQLException {
    try (Connection connection = server.connect()) {
      Rights rights = new Rights(server, connection);
      return String.join(
          "\n",
          "-- Run as an administrator. The server's option file needs log_bin, server_id,",
          "-- binlog_format = ROW and binlog_row_image = FULL.",
          rights.grant("REPLICATION SLAVE, REPLICATION CLIENT, PROCESS ON *.*"),
          rights.grant(
              "SELECT, LOCK TABLES, CREATE TEMPORARY TABLES"
                  + (server.isMariaDb() ? ", REFERENCES" : "")
                  + " ON "
                  + rights.scope()),
          server.isMariaDb() ? "" : rights.grant("SELECT ON performance_schema.*") + "\n");
    }
  }
}
