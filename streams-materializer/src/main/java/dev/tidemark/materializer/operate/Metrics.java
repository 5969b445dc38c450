package dev.tidemark.materializer.operate;

import static java.util.stream.Collectors.toMap;

import dev.tidemark.materializer.engine.Engine;
import dev.tidemark.materializer.view.ServedTable;
import dev.tidemark.materializer.view.View;
import dev.tidemark.materializer.view.Views;
import dev.tidemark.schemas.cut.Cut;
import dev.tidemark.schemas.table.TableState;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The figures for Prometheus. Gauges are read from the views at each scrape. */
public final class Metrics {
  private static final List<TableState> STATES =
      List.of(TableState.LOADING, TableState.LIVE, TableState.SUSPENDED, TableState.FAILED);
  private static final Duration[] BUCKETS =
      DoubleStream.of(0.25, 1, 2.5, 5, 10, 20, 50, 100, 250, 1000, 5000, 30_000)
          .mapToObj(millis -> Duration.ofNanos((long) (millis * 1e6)))
          .toArray(Duration[]::new);

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Engine engine;
  private final Map<String, MultiGauge> gauges = new HashMap<>();
  private final Map<Integer, Timer> queries = new ConcurrentHashMap<>();

  public Metrics(Engine engine) {
    this.engine = engine;
    Gauge.builder("tidemark.ready", () -> engine.readiness().isReady() ? 1 : 0).register(registry);
    Gauge.builder("tidemark.watches", () -> engine.watches().count()).register(registry);
    gauge("tidemark.lag.seconds", Tags.empty(), view -> view.lagMillis() / 1000.0);
    gauge("tidemark.published.changes", Tags.empty(), view -> (double) view.changes());
    gauge("tidemark.retained.log.bytes", Tags.empty(), view -> view.cut().retainedBytes());
    for (TableState state : STATES) {
      gauge(
          "tidemark.tables",
          Tags.of("state", Monitor.word(state)),
          view ->
              engine.resolver().tables(view).stream()
                  .filter(table -> view.state(table) == state)
                  .count());
    }
    Stream.of(Verdict.Result.values()).forEach(result -> countVerifications(result, 0));
    new JvmMemoryMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
  }

  private void gauge(String name, Tags tags, ToDoubleFunction<View> value) {
    Gauge.builder(name, () -> engine.views().peek(value::applyAsDouble).orElse(Double.NaN))
        .tags(tags)
        .register(registry);
  }

  void countVerifications(Verdict.Result result, int amount) {
    registry
        .counter("tidemark.verifications", "result", result.name().toLowerCase(Locale.ROOT))
        .increment(amount);
  }

  /** From the request's head to the end of its answer. */
  public void timeQuery(int status, long nanos) {
    queries
        .computeIfAbsent(
            status,
            code ->
                Timer.builder("tidemark.query")
                    .tag("status", code.toString())
                    .serviceLevelObjectives(BUCKETS)
                    .register(registry))
        .record(nanos, TimeUnit.NANOSECONDS);
  }

  public synchronized String scrape() {
    Map<String, List<MultiGauge.Row<?>>> rows = new HashMap<>();
    try (View view = engine.views().hold()) {
      if (view != null) {
        addTables(view, rows);
      }
    }
    for (Views.Standing standing : engine.views().standings()) {
      if (standing.source().isLocal()) {
        Tags tags =
            Tags.of("shard", Integer.toString(standing.source().shard()), "role", standing.role());
        add(
            rows,
            "tidemark.shard.cut.age.seconds",
            tags,
            (System.currentTimeMillis() - standing.cut().madeMillis()) / 1000.0);
      }
    }
    rows.keySet()
        .forEach(
            name -> gauges.computeIfAbsent(name, _ -> MultiGauge.builder(name).register(registry)));
    gauges.forEach((name, gauge) -> gauge.register(rows.getOrDefault(name, List.of()), true));
    return registry.scrape();
  }

  private void addTables(View view, Map<String, List<MultiGauge.Row<?>>> rows) {
    Map<Integer, Cut.Load> loads =
        view.cut().loads().stream().collect(toMap(Cut.Load::table, load -> load));
    for (ServedTable table : engine.resolver().tables(view)) {
      Tags tags = Tags.of("table", table.name().toString());
      if (view.state(table) == TableState.LIVE) {
        add(rows, "tidemark.table.position", tags, (double) view.cut().position().value());
      }
      Cut.Load load = loads.get(table.definition().id());
      if (load != null) {
        add(rows, "tidemark.table.load.rows", tags, (double) load.rows());
        add(
            rows,
            "tidemark.table.load.ratio",
            tags,
            (double) load.done() / (double) Math.max(1, load.total()));
      }
    }
  }

  private static void add(
      Map<String, List<MultiGauge.Row<?>>> rows, String name, Tags tags, double value) {
    rows.computeIfAbsent(name, _ -> new ArrayList<>()).add(MultiGauge.Row.of(tags, value));
  }
}
