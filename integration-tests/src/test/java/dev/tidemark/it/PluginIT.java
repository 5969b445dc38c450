package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testbed.Answer;
import dev.tidemark.testbed.Broker;
import dev.tidemark.testbed.ConnectWorker;
import dev.tidemark.testbed.ConnectWorker.Release;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Ports;
import dev.tidemark.testbed.Postgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The plugin's zip in the newest and the oldest worker, with several pipelines in each. */
@ParameterizedClass
@EnumSource(
    value = Release.class,
    names = {"CURRENT", "OLDEST"})
class PluginIT {
  private static final String SECRET = "hunter2hunter2";
  private static final String VALUE = "private_value";

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path directory;

  @AutoClose static Postgres postgres;
  @AutoClose static Broker broker;
  static ConnectWorker worker;
  static Database source;
  static EmbeddedCopy copy;
  static String name;
  static int jmxPort;

  @Parameter Release release;

  @BeforeAll
  static void startServers() {
    postgres = Postgres.start(directory.resolve("postgres"));
    broker = Broker.start(directory.resolve("broker"));
  }

  @BeforeParameterizedClassInvocation
  static void startWorker(Release release) {
    name = release.name().toLowerCase(Locale.ROOT);
    source = postgres.createDatabase(name);
    source.execute(
        """
        CREATE TABLE items (id int PRIMARY KEY, word text); INSERT INTO items VALUES (1, 'a'), (2, 'b');
        CREATE TABLE notes (id int PRIMARY KEY, word text); INSERT INTO notes VALUES (1, 'a');
        CREATE TABLE loaded (id int PRIMARY KEY, word text); INSERT INTO loaded VALUES (1, '%s')
        """
            .formatted(VALUE));
    var settings = new HashMap<>(Map.of("group.id", name));
    Stream.of("config", "offset", "status")
        .forEach(store -> settings.put(store + ".storage.topic", "connect-" + name + "-" + store));
    jmxPort = Ports.free();
    worker =
        ConnectWorker.start(
            release,
            directory.resolve(name),
            broker.address(),
            settings,
            Map.of("TIDEMARK_SOURCE_PASSWORD", SECRET),
            List.of(
                "-Djava.rmi.server.hostname=127.0.0.1",
                "-Dcom.sun.management.jmxremote.host=127.0.0.1",
                "-Dcom.sun.management.jmxremote.port=" + jmxPort,
                "-Dcom.sun.management.jmxremote.authenticate=false",
                "-Dcom.sun.management.jmxremote.ssl=false"));
    worker.rest("PUT", "/admin/loggers/root", "{\"level\": \"INFO\"}").orThrow();
    worker.rest("PUT", "/admin/loggers/dev.tidemark", "{\"level\": \"TRACE\"}").orThrow();
    worker.create(name, config(name, "items"));
    worker.awaitRunning(name);
    copy = follow(name);
    copy.awaitEqual("items");
  }

  @AfterParameterizedClassInvocation
  static void stopWorker() {
    worker.close();
    copy.close();
  }

  private static Map<String, String> config(String pipeline, String tables) {
    Map<String, String> config =
        ConnectWorker.tidemarkConfig(
            source.url(Database.CAPTURER, SECRET),
            "${env:TIDEMARK_SOURCE_PASSWORD}",
            pipeline,
            broker.address());
    config.putAll(Map.of("tables", tables, "shards", "2", "mask.key", SECRET));
    config.put("kafka.ssl.key.password", SECRET);
    return config;
  }

  private static EmbeddedCopy follow(String pipeline) {
    return new EmbeddedCopy(
        source,
        directory.resolve("copy-" + pipeline),
        Map.of("kafka.bootstrap.servers", broker.address(), "pipeline.name", pipeline));
  }

  @Test
  void zipHasTheHubsLayoutAndNoJarOfTheWorkers() throws Exception {
    assertThat(worker.rest("GET", "/", null).json().path("version").asText())
        .startsWith(release == Release.OLDEST ? "3.9." : "4.");
    try (Stream<Path> files = Files.walk(directory.resolve(name).resolve("plugins"))) {
      List<Path> all = files.toList();
      Path plugin = all.get(1);
      JsonNode manifest = Answer.parse(Files.readString(plugin.resolve("manifest.json")));
      assertThat(plugin)
          .hasFileName(
              Stream.of("/owner/username", "/name", "/version")
                  .map(field -> manifest.at(field).asText())
                  .reduce((left, right) -> left + "-" + right)
                  .orElseThrow());
      assertThat(all.stream().map(file -> plugin.relativize(file).toString()))
          .contains("doc/LICENSE", "etc/connector.json")
          .anyMatch(file -> file.startsWith("lib/postgresql-"))
          .noneMatch(file -> file.matches("lib/(kafka|connect-|slf4j).*"));
    }
  }

  @Test
  void resetLoadsAgainUnderARunningReaderAndAnEditIsRefused() {
    String offsets = "/connectors/" + name + "/offsets";
    worker.stop(name);
    source.execute("DELETE FROM items WHERE id = 2; INSERT INTO items VALUES (3, 'c')");
    String edit =
        """
        {"offsets": [{"partition": {"pipeline": "%s"}, "offset": {"position": "0/1"}}]}\
        """
            .formatted(name);
    assertThat(worker.rest("PATCH", offsets, edit).body()).contains("An edited offset");

    worker.rest("DELETE", offsets, null).orThrow();
    worker.rest("PUT", "/connectors/" + name + "/resume", null).orThrow();

    worker.awaitRunning(name);
    copy.awaitEqual("items");
    assertThat(worker.process().output()).contains("All tables are loaded again");
  }

  @Test
  void secondPipelineFailsAloneWithNoValueInAnyMessageAndStartsAfresh() throws Exception {
    String second = name + "-b";
    Map<String, String> config = config(second, "notes,loaded");
    // This error quotes the value, and its SQLSTATE is that of a mistake in a statement.
    config.put("table.*.filter", "word = 'a' OR numnode(('&' || word)::text::tsquery) > 0");
    worker.create(second, config);
    try (EmbeddedCopy other = follow(second)) {
      other.awaitEqual("notes");
      source.execute("INSERT INTO notes VALUES (2, '" + VALUE + "')");
      for (String table : List.of("notes", "loaded")) {
        assertThat(other.awaitRefusal(table, "SQLSTATE 42601")).doesNotContain(VALUE);
      }
    }
    source.execute("UPDATE items SET word = '" + VALUE + "'");
    copy.awaitEqual("items");
    assertThat(worker.process().output() + worker.status(second))
        .contains("ConnectorConfig values", "public.notes has failed")
        .doesNotContain(VALUE, SECRET);

    worker.stop(second);
    try (Admin admin = broker.admin()) {
      admin.deleteTopics(List.of(second + ".cuts")).all().get();
    }
    String offsets = "/connectors/" + second + "/offsets";
    worker.rest("DELETE", offsets, null).orThrow();
    assertThat(worker.rest("GET", offsets, null).json().path("offsets")).isEmpty();
  }

  @Test
  void connectorThatRepeatsAPipelinesNameFailsAndHarmsNothing() {
    worker.create("twin", config(name, "items"));

    worker
        .process()
        .await(
            "the twin to fail",
            () -> worker.status("twin").toString().contains("Use another pipeline name"));
    source.execute("UPDATE items SET word = 'z'");
    copy.awaitEqual("items");
  }

  @Test
  void validationExplainsAndShowsNoSecret() {
    assertExplains("source.url", "postgres:/me:" + SECRET + "@host", "a source URL looks like");
    assertExplains("source.url", source.url() + "&password=" + SECRET, "a source URL looks like");
    assertExplains("source.url", source.url("nobody", SECRET), "refused the login");
    assertExplains("tables.exlude", SECRET, "The nearest is 'tables.exclude'");
    assertExplains("source.password", "${env:TIDEMARK_UNSET}", "did not resolve");
    assertExplains("kafka.sasl.jaas.config", "Module required " + SECRET + ";", "is missing or");
    assertThat(worker.process().output()).doesNotContain(SECRET);
  }

  private static void assertExplains(String setting, String value, String explanation) {
    Map<String, String> config = config(name, "items");
    config.put(setting, value);
    if (setting.contains("sasl")) {
      config.put("kafka.security.protocol", "SASL_PLAINTEXT");
    }
    assertThat(worker.validation(config).body()).contains(explanation).doesNotContain(SECRET);
  }

  @Test
  @SuppressWarnings("BanJNDI") // The other end is the worker that this test started.
  void taskShowsItsStandingOverJmx() throws Exception {
    var url = new JMXServiceURL("service:jmx:rmi:///jndi/rmi://127.0.0.1:" + jmxPort + "/jmxrmi");
    var task = new ObjectName("dev.tidemark:type=task,connector=" + name + ",pipeline=" + name);
    try (JMXConnector jmx = JMXConnectorFactory.connect(url)) {
      MBeanServerConnection beans = jmx.getMBeanServerConnection();
      worker
          .process()
          .await("a live table", () -> beans.getAttribute(task, "LiveTables").equals(1L));
      long cut = (Long) beans.getAttribute(task, "Cut");
      worker.process().await("a later cut", () -> (Long) beans.getAttribute(task, "Cut") > cut);
      assertThat(beans.getAttribute(task, "Connected")).isEqualTo(true);
      assertThat((Long) beans.getAttribute(task, "LagMillis")).isBetween(0L, 120_000L);
      assertThat((Long) beans.getAttribute(task, "RetainedLogBytes")).isNotNegative();
    }
  }
}
