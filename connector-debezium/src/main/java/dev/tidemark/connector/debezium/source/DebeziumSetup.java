package dev.tidemark.connector.debezium.source;

import static java.util.stream.Collectors.joining;

import dev.tidemark.connector.capture.Problems;
import dev.tidemark.connector.capture.Setup;
import dev.tidemark.connector.capture.Source;
import dev.tidemark.connector.capture.SourceProblem;
import dev.tidemark.connector.debezium.table.Finding;
import dev.tidemark.connector.debezium.table.Table;
import dev.tidemark.connector.jdbc.Filters;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.connector.settings.Capture;
import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.schemas.cut.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Checks a source, and decides where its log goes on. It runs no DDL: a DBA does. */
public final class DebeziumSetup implements Setup {
  private static final Pattern FITTING_KAFKA = Pattern.compile("(3\\.\\d+|4\\.[0-3])\\..*");

  private final ConnectorSettings settings;
  private final Vendor vendor;

  public DebeziumSetup(ConnectorSettings settings, Vendor vendor) {
    this.settings = settings;
    this.vendor = vendor;
  }

  @Override
  public void check() throws SQLException {
    List<String> problems = workerProblems();
    try (Connection connection = vendor.connect()) {
      List<Finding> findings = vendor.findings(connection);
      findings.forEach(finding -> problems.add(finding.message()));
      if (findings.isEmpty()) {
        CatalogWatch catalog = new CatalogWatch(settings, vendor, connection);
        Problems.of(settings, catalog.describe(0))
            .forEach(problem ->
                problems.add(problem.replace("'tidemark setup-sql'", "The plugin's SetupSql")));
      }
    } catch (SourceProblem e) {
      problems.add(String.valueOf(e.getMessage()));
    }
    Problems.requireNone(problems);
  }

  @Override
  public String script() throws SQLException {
    try (Connection connection = vendor.connect()) {
      List<Finding> findings = new ArrayList<>(vendor.findings(connection));
      if (findings.isEmpty()) {
        CatalogWatch catalog = new CatalogWatch(settings, vendor, connection);
        catalog.tables().stream()
            .map(Table::obstacle)
            .filter(Objects::nonNull)
            .forEach(findings::add);
      } else {
        findings.add(new Finding("After these, print the script again for the tables.", null));
      }
      return findings.stream()
          .map(finding ->
              "-- "
                  + finding.fact().replaceAll("\\R", "\n-- ")
                  + "\n"
                  + (finding.sql() == null ? "" : finding.sql() + "\n"))
          .collect(joining());
    }
  }

  @Override
  public Source open(String identity, Position position, boolean giveUp, Runnable onEvents)
      throws SQLException {
    Connection connection = vendor.connect();
    try {
      connection.setNetworkTimeout(Runnable::run, (int) Duration.ofMinutes(2).toMillis());
      List<String> problems = workerProblems();
      vendor.findings(connection).forEach(finding -> problems.add(finding.message()));
      Problems.requireNone(problems);
      CatalogWatch catalog = new CatalogWatch(settings, vendor, connection);
      Place now = new Place(vendor.identity(connection), vendor.look(connection), 0);
      Place stored =
          Place.parse(identity).filter(place -> place.log().equals(now.log())).orElse(null);
      String gap = identity.isEmpty() ? null : "The database is another, or was restored.";
      if (stored != null) {
        gap =
            gap(
                stored,
                position,
                now.look(),
                giveUp,
                vendor.keeps(connection, stored.look(), position),
                catalog.digest(stored.look().horizon()));
      }
      Source.Start start;
      if (stored != null && gap == null) {
        start = new Source.Start(identity, position, null);
      } else if (vendor.keeps(connection, now.look(), now.look().end())) {
        start = new Source.Start(now.text(), now.look().end(), gap);
      } else {
        throw new SourceProblem(
            "The log cannot be read from now on yet: its capture has not begun, or an open transaction is older than the oldest log. The connector tries again.");
      }
      return new DebeziumSource(settings, vendor, connection, catalog, start, onEvents);
    } catch (SQLException | RuntimeException e) {
      Sql.drop(connection);
      throw e;
    }
  }

  /** Why the same log cannot go on from the position; null if it can. */
  static @Nullable String gap(
      Place stored, Position position, Look now, boolean giveUp, boolean kept, long tables) {
    if (giveUp) {
      return "Debezium cannot read the log after " + position + ".";
    }
    if (now.end().isBefore(position)) {
      return "The log ends before " + position + ", so the database was set back.";
    }
    if (!kept) {
      return "The source has removed changes that follow " + position + ".";
    }
    // The count of its changes that were published would mean other changes now.
    if (stored.openTables() != 0 && stored.openTables() != tables) {
      return "The tables changed while a large transaction was published in part.";
    }
    return null;
  }

  private List<String> workerProblems() {
    List<String> problems = new ArrayList<>(Filters.problems(settings));
    if (settings.capture() != Capture.LOG) {
      problems.add(
          settings.source().product() + " is read only through its log.\nSet capture=log.");
    }
    String kafka = kafkaVersion();
    if (!FITTING_KAFKA.matcher(kafka).matches()) {
      problems.add(
          "The worker is Kafka "
              + kafka
              + ", in which this plugin's Debezium does not start.\nUse a worker of Kafka 4.3. The brokers may be newer.");
    }
    return problems;
  }

  /** The class that reads this file is not the same in all releases. */
  private static String kafkaVersion() {
    return Sql.resource(KafkaException.class, "/kafka/kafka-version.properties")
        .replaceFirst("(?s).*version=(\\S+).*", "$1");
  }
}
