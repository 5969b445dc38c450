package dev.tidemark.cli.stack;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.connector.TidemarkSourceConnector;
import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.connector.settings.WorkerSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.connect.cli.ConnectDistributed;
import org.apache.kafka.connect.connector.policy.AllConnectorClientConfigOverridePolicy;
import org.apache.kafka.connect.errors.NotFoundException;
import org.apache.kafka.connect.runtime.Herder;
import org.apache.kafka.connect.runtime.Worker;
import org.apache.kafka.connect.runtime.distributed.DistributedConfig;
import org.apache.kafka.connect.runtime.isolation.Plugins;
import org.apache.kafka.connect.runtime.rest.ConnectRestServer;
import org.apache.kafka.connect.runtime.rest.RestClient;
import org.apache.kafka.connect.runtime.rest.entities.ConnectorInfo;
import org.apache.kafka.connect.runtime.rest.entities.ConnectorStateInfo;
import org.apache.kafka.connect.util.ConnectorTaskId;
import org.apache.kafka.connect.util.FutureCallback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A distributed Connect worker with the connector. It is alone in its group, so its REST API, which
 * would let any local user run a connector, is never opened.
 */
final class LocalWorker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LocalWorker.class);
  private static final Duration RESTART_PAUSE = Duration.ofSeconds(5);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(2);

  /** A task that the connector itself stopped, with a message for the user. */
  private static final Pattern DELIBERATE =
      Pattern.compile(
          "(?:org\\.apache\\.kafka\\.connect\\.errors\\.Connect|dev\\.tidemark\\.\\S+)Exception: (.*)\\R\\s+at dev\\.tidemark\\.");

  private final String name;
  private final Herder herder;
  private Instant restartAt = Instant.now().plus(RESTART_PAUSE);
  private Duration pause = RESTART_PAUSE;
  private boolean hasRun;

  LocalWorker(Map<String, String> settings) throws InterruptedException {
    ConnectorSettings parsed = ConnectorSettings.parse(settings);
    name = parsed.pipeline().name();
    abortEarlierRun(parsed);
    // The settings come first: the worker starts the connector of an earlier run by itself.
    Map<String, String> config = new HashMap<>(WorkerSettings.recommended());
    config.putAll(HeldSettings.hold(settings));
    config.put("name", name);
    config.put("connector.class", TidemarkSourceConnector.class.getName());
    herder = new Assembly().herder(workerConfig(parsed));
    herder.start();
    FutureCallback<Herder.Created<ConnectorInfo>> created = new FutureCallback<>();
    herder.putConnectorConfig(name, config, true, created);
    try {
      created.get(2, TimeUnit.MINUTES);
    } catch (ExecutionException | TimeoutException e) {
      herder.stop();
      throw new Stop(
          "The connector did not start: " + requireNonNullElse(e.getCause(), e).getMessage(), e);
    }
  }

  /**
   * A worker reads its offsets to the end before it starts any task. A transaction that a crash
   * left open there would hold it up until that times out, which takes a minute.
   */
  private static void abortEarlierRun(ConnectorSettings settings) throws InterruptedException {
    try (Admin admin = Admin.create(settings.kafka())) {
      admin
          .fenceProducers(
              List.of(Worker.taskTransactionalId(group(settings), settings.pipeline().name(), 0)))
          .all()
          .get();
    } catch (ExecutionException e) {
      LOG.warn("An earlier run's transaction could not be aborted", e);
    }
  }

  private static String group(ConnectorSettings settings) {
    return settings.pipeline() + "-connect";
  }

  private static Map<String, String> workerConfig(ConnectorSettings settings) {
    String group = group(settings);
    String converter = "org.apache.kafka.connect.converters.ByteArrayConverter";
    Map<String, String> config =
        new HashMap<>(
            Map.of(
                "group.id",
                group,
                "exactly.once.source.support",
                "enabled",
                "key.converter",
                converter,
                "value.converter",
                converter,
                "listeners",
                "http://" + Loopback.address(8083),
                "plugin.discovery",
                "service_load",
                "topic.tracking.enable",
                "false",
                "config.providers",
                HeldSettings.NAME,
                "config.providers." + HeldSettings.NAME + ".class",
                HeldSettings.class.getName()));
    // After a crash, the worker has to wait out its own last session.
    config.putAll(
        Map.of(
            "session.timeout.ms",
            "6000",
            "heartbeat.interval.ms",
            "1000",
            "scheduled.rebalance.max.delay.ms",
            "0",
            "offset.storage.partitions",
            "1",
            "status.storage.partitions",
            "1"));
    for (String store : List.of("config", "offset", "status")) {
      config.put(store + ".storage.topic", group + "-" + store);
      config.put(store + ".storage.replication.factor", "-1");
    }
    // The worker reads its own topics to their end many times as it starts, and each read waits
    // this long.
    config.put("fetch.max.wait.ms", "100");
    for (String client : List.of("", "producer.", "consumer.", "admin.")) {
      settings.kafka().forEach((key, value) -> config.put(client + key, value.toString()));
    }
    return config;
  }

  /**
   * Connect leaves a failed task alone. This restarts it, unless it said that the user must act.
   */
  void supervise() {
    ConnectorStateInfo status;
    try {
      status = herder.connectorStatus(name);
    } catch (NotFoundException e) {
      return;
    }
    for (ConnectorStateInfo.TaskState task : status.tasks()) {
      if (task.state().equals("RUNNING")) {
        pause = RESTART_PAUSE;
      } else if (task.state().equals("FAILED") && Instant.now().isAfter(restartAt)) {
        Matcher deliberate = DELIBERATE.matcher(String.valueOf(task.trace()));
        // The first failure seen may be that of an earlier run.
        if (hasRun && deliberate.lookingAt()) {
          throw new Stop(deliberate.group(1));
        }
        LOG.warn("The connector's task has failed, and is restarted");
        hasRun = true;
        // A task reads as failed until it has started, so a fixed pause could cut every start
        // short.
        pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
        restartAt = Instant.now().plus(pause);
        herder.restartTask(new ConnectorTaskId(name, task.id()), new FutureCallback<>());
      }
    }
  }

  @Override
  public void close() {
    herder.stop();
  }

  /** Connect's own way of putting a worker together, short of starting its REST server. */
  private static final class Assembly extends ConnectDistributed {
    @SuppressWarnings("deprecation") // The other policies forbid the producer's settings.
    Herder herder(Map<String, String> properties) {
      Plugins plugins = new Plugins(properties);
      DistributedConfig config = createConfig(properties);
      RestClient client = new RestClient(config);
      return createHerder(
          config,
          "local",
          plugins,
          new AllConnectorClientConfigOverridePolicy(),
          new ConnectRestServer(config.rebalanceTimeout(), client, properties),
          client);
    }
  }
}
