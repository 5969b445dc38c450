package dev.tidemark.materializer.shard;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.materializer.fakes.MemoryStorage;
import dev.tidemark.materializer.fakes.Samples;
import dev.tidemark.materializer.refusal.Refusal;
import dev.tidemark.materializer.store.ChangedKeys;
import dev.tidemark.materializer.store.Contents;
import dev.tidemark.materializer.view.Coverage;
import dev.tidemark.materializer.view.ServedTable;
import dev.tidemark.materializer.view.ShardView;
import dev.tidemark.materializer.view.View;
import dev.tidemark.materializer.view.Views;
import dev.tidemark.schemas.cut.Position;
import dev.tidemark.schemas.table.RowHash;
import dev.tidemark.schemas.table.TableState;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** Compares every view, of one shard or common to all, with the source at its cut. */
final class ViewChecker {
  final Views views = new Views();
  private final ModelSource source;
  private final Consumer<Event> events;
  private final Map<Integer, Long> newestOfShard = new HashMap<>();
  private long newestCommon;

  ViewChecker(ModelSource source, Consumer<Event> events) {
    this.source = source;
    this.events = events;
  }

  void publish(int shard, ShardView view) {
    assertThat(view.number())
        .as("the cut of shard %d", shard)
        .isGreaterThanOrEqualTo(newestOfShard.getOrDefault(shard, 0L));
    newestOfShard.put(shard, view.number());
    checkAlone(shard, view);
    views.publish(shard, view);
    try (View common = views.hold()) {
      if (common != null) {
        assertThat(common.number()).as("the common cut").isGreaterThanOrEqualTo(newestCommon);
        if (common.number() > newestCommon) {
          events.accept(Event.COMMON_VIEW);
          check(common, _ -> true);
        }
        newestCommon = common.number();
      }
    }
  }

  void checkStandby(int shard, ShardView view) {
    try (view) {
      checkAlone(shard, view);
    }
    events.accept(Event.STANDBY_VIEW);
  }

  void withdraw(int shard) {
    views.withdraw(shard);
  }

  /** Beside empty shards, so that a view which never becomes common is read too. */
  private void checkAlone(int shard, ShardView view) {
    Views alone = new Views();
    for (int other = 0; other < source.shards(); other++) {
      alone.publish(
          other,
          other == shard
              ? view.hold()
              : new ShardView(
                  view.number(),
                  view.cut(),
                  view.catalog(),
                  Coverage.WHOLE,
                  new Contents(
                      new MemoryStorage().snapshot(),
                      view.catalog().everKnown().stream()
                          .collect(toMap(table -> table.definition().id(), view::indexes)),
                      new ChangedKeys())));
    }
    try (View padded = alone.hold()) {
      check(padded, other -> other == shard);
    }
    alone.withdraw(shard);
  }

  private void check(View view, IntPredicate shards) {
    List<ModelSource.Truth> truths = source.at(view.number());
    assertThat(view.cut().position()).isEqualTo(new Position(view.number()));
    assertThat(view.catalog().tables().stream().map(ServedTable::definition).toList())
        .as("the tables at cut %d", view.number())
        .isEqualTo(truths.stream().map(ModelSource.Truth::definition).toList());
    for (ModelSource.Truth truth : truths) {
      ServedTable table = view.catalog().byId(truth.table().id);
      if (view.state(table) == TableState.LIVE) {
        checkRows(
            view,
            truth,
            truth.rows().stream().filter(row -> shards.test(truth.table().shardOf(row))).toList());
      } else {
        assertThatThrownBy(() -> Samples.read(view, table.name().table()))
            .isInstanceOf(Refusal.class);
        if (truth.definition().state() == TableState.LIVE) {
          events.accept(view.isDamaged(table) ? Event.REFUSED_AS_DAMAGED : Event.REFUSED_AS_BEHIND);
        }
      }
    }
  }

  private void checkRows(View view, ModelSource.Truth truth, List<ModelTable.Row> rows) {
    String name = truth.definition().name().table();
    boolean keyed = truth.table().keyed;
    Comparator<ModelTable.Row> order =
        keyed
            ? Comparator.comparingInt(ModelTable.Row::id)
            : Comparator.comparing(row -> RowHash.identity(row.avro()), Arrays::compareUnsigned);
    assertThat(Samples.read(view, name))
        .as("%s at cut %d", name, view.number())
        .isEqualTo(
            rows.stream().sorted(order).map(ModelTable.Row::json).collect(joining(",", "[", "]")));
    assertThat(Samples.read(view, name + "?order=v.desc&select=v"))
        .as("%s by its index at cut %d", name, view.number())
        .isEqualTo(
            rows.stream()
                .map(ModelTable.Row::value)
                .sorted(Comparator.reverseOrder())
                .map(value -> "{\"v\":" + value + "}")
                .collect(joining(",", "[", "]")));
    ServedTable table = view.catalog().byId(truth.table().id);
    if (!rows.isEmpty() && !view.indexes(table).isEmpty()) {
      events.accept(
          Samples.plan(view, name + "?order=v.desc").containsKey("index")
              ? Event.INDEXED_READ
              : Event.READ_BESIDE_HALF_BUILT_INDEX);
    }
    if (keyed) {
      long key = view.number() % ModelTable.KEYS;
      assertThat(Samples.read(view, name + "/" + key))
          .as("%s/%d at cut %d", name, key, view.number())
          .isEqualTo(
              rows.stream()
                  .filter(row -> row.id() == key)
                  .map(ModelTable.Row::json)
                  .findAny()
                  .orElse("null"));
    }
    if (!rows.isEmpty()) {
      events.accept(
          truth.loading()
              ? Event.READ_DURING_RELOAD
              : keyed ? Event.KEYED_READ : Event.MULTISET_READ);
    }
  }
}
