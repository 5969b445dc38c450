package dev.tidemark.materializer.operate;

import static java.util.stream.Collectors.toMap;

import dev.tidemark.materializer.engine.Engine;
import dev.tidemark.materializer.engine.Readiness;
import dev.tidemark.materializer.query.Resolver;
import dev.tidemark.materializer.refusal.Refusal;
import dev.tidemark.materializer.settings.MaterializerSettings;
import dev.tidemark.materializer.store.StoredIndex;
import dev.tidemark.materializer.view.ServedTable;
import dev.tidemark.materializer.view.View;
import dev.tidemark.schemas.cut.Cut;
import dev.tidemark.schemas.table.TableDefinition;
import dev.tidemark.schemas.table.TableState;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says how the pipeline is doing. */
public final class Monitor {
  private final MaterializerSettings settings;
  private final Engine engine;
  private final Verifier verifier;
  private final Supplier<List<String>> peerProblems;
  private final Metrics metrics;

  public Monitor(
      MaterializerSettings settings,
      Engine engine,
      Verifier verifier,
      Supplier<List<String>> peerProblems,
      Metrics metrics) {
    this.settings = settings;
    this.engine = engine;
    this.verifier = verifier;
    this.peerProblems = peerProblems;
    this.metrics = metrics;
  }

  public Metrics metrics() {
    return metrics;
  }

  /** With the tables that the resolver finds. */
  public Status status(Resolver resolver, boolean mayOperate) {
    return engine
        .views()
        .peek(view -> status(view, resolver, mayOperate))
        .orElseGet(() ->
            new Status(
                settings.pipeline().name(),
                false,
                null,
                null,
                null,
                settings.bootstrapServers(),
                null,
                null,
                Refusal.noView().getMessage(),
                peerProblems.get(),
                mayOperate,
                stores(),
                List.of()));
  }

  private List<Status.Store> stores() {
    String own = settings.http().address();
    return engine.views().standings().stream()
        .map(standing ->
            new Status.Store(
                standing.source().shard(),
                Objects.toString(standing.source().peer(), own),
                standing.role(),
                Math.max(0, System.currentTimeMillis() - standing.cut().asOfMillis())))
        .sorted(Comparator.comparingInt(Status.Store::shard).thenComparing(Status.Store::role))
        .toList();
  }

  private Status status(View view, Resolver resolver, boolean mayOperate) {
    Cut cut = view.cut();
    Map<Integer, Status.Load> loads =
        cut.loads().stream()
            .collect(
                toMap(
                    Cut.Load::table,
                    load ->
                        new Status.Load(
                            load.rows(), (int) (100 * load.done() / Math.max(1, load.total())))));
    List<Status.Table> tables =
        resolver.tables(view).stream()
            .map(table -> {
              Verdict verdict = verifier.latest(table.name());
              TableDefinition definition = table.definition();
              return new Status.Table(
                  table.name().toString(),
                  word(view.state(table)),
                  definition.topic(),
                  definition.problem(),
                  loads.get(definition.id()),
                  indexes(view, table),
                  verdict == null ? null : Status.Verification.of(verdict));
            })
            .toList();
    String silence =
        System.currentTimeMillis() - cut.madeMillis() > Readiness.SILENT_MILLIS
            ? "The newest cut is old. The connector or Kafka is down, or a backlog or a very large transaction is on its way."
            : null;
    return new Status(
        settings.pipeline().name(),
        engine.readiness().isReady(view),
        view.position(),
        view.lagMillis(),
        view.changes(),
        settings.bootstrapServers(),
        cut.shards(),
        cut.retainedBytes(),
        cut.problem() != null ? cut.problem() : silence,
        Stream.concat(
                peerProblems.get().stream(),
                resolver.equals(engine.resolver()) ? unusedIndexes(view).stream() : Stream.empty())
            .toList(),
        mayOperate,
        stores(),
        tables);
  }

  private static List<Status.Index> indexes(View view, ServedTable table) {
    List<StoredIndex> stored = view.indexes(table);
    return IntStream.range(0, stored.size())
        .mapToObj(place ->
            new Status.Index(
                stored.get(place).layout().index().name(),
                view.isBuilt(table, place) ? "ready" : "building"))
        .toList();
  }

  private List<String> unusedIndexes(View view) {
    List<ServedTable> tables = engine.resolver().tables(view);
    return engine.indexes().named().stream()
        .filter(named -> tables.stream().allMatch(table -> named.on(table.definition()) == null))
        .map(named ->
            "The index "
                + named.text()
                + " fits no table. Check its names in the setting 'indexes'; a JSON column cannot be indexed.")
        .toList();
  }

  public static String word(TableState state) {
    return state.name().toLowerCase(Locale.ROOT);
  }
}
