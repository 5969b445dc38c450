package dev.tidemark.materializer.shard;

import dev.tidemark.materializer.store.EntrySink;
import dev.tidemark.materializer.store.Keys;
import dev.tidemark.materializer.store.ShardState;
import dev.tidemark.materializer.view.Catalog;
import dev.tidemark.materializer.view.Coverage;
import dev.tidemark.materializer.view.Milestones;
import dev.tidemark.materializer.view.ShardView;
import dev.tidemark.schemas.cut.Control;
import dev.tidemark.schemas.cut.Cut;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A shard that follows its owner's changelog. Everything of a cut is logged before the head that
 * names it, so with later rows held back, the store at that head is the owner's view.
 */
public final class Standby implements EntrySink {
  /** An older head is part of a restore, and no reader wants its view. */
  private static final long FRESH_MILLIS = Duration.ofMinutes(5).toMillis();

  private static final long MAX_BUILD_NANOS = Duration.ofMillis(300).toNanos();

  private final ShardState state;
  private final Notes notes;
  private final BooleanSupplier wanted;
  private final Consumer<ShardView> listener;
  private final InstantSource clock;
  private final Milestones milestones = new Milestones();
  private Catalog catalog;
  private long reached;
  private long builtNanos = System.nanoTime();

  /** It shows views only while they are wanted. The listener takes over the hold on each. */
  public Standby(
      ShardState state, BooleanSupplier wanted, Consumer<ShardView> listener, InstantSource clock) {
    this.state = state;
    this.notes = new Notes(state, state);
    this.wanted = wanted;
    this.listener = listener;
    this.clock = clock;
    catalog = Catalog.EMPTY.with(state.definitions());
  }

  @Override
  public void accept(byte[] key, byte @Nullable [] value) {
    state.accept(key, value);
    if (key[0] == Keys.DEFINITION && value != null) {
      catalog = catalog.with(List.of(ShardState.definition(value)));
    } else if (key[0] == Keys.HEAD && wanted.getAsBoolean()) {
      notes.head().ifPresent(this::onHead);
    } else if (key[0] == Keys.HEAD) {
      state.admit(Long.MAX_VALUE);
    }
  }

  private void onHead(Notes.Head head) {
    Control last = head.last();
    if (last == null || last.cut() <= reached) {
      return;
    }
    reached = last.cut();
    Cut cut = (Cut) last.body();
    boolean fresh = clock.millis() - cut.madeMillis() < FRESH_MILLIS;
    state.admit(fresh ? reached : Long.MAX_VALUE);
    if (milestones.passes(cut)
        && fresh
        && cut.madeMillis() >= head.marks().horizonMillis()
        && state.isClearOfRowsAfter(reached)) {
      buildIndexes();
      Set<Integer> behind = new HashSet<>();
      Map<Integer, Integer> damaged = new HashMap<>();
      Map<Integer, Notes.Table> tables = notes.tables();
      tables.forEach((id, table) -> {
        if (table.progress().seen() < table.progress().needed()) {
          behind.add(id);
        }
        if (table.damaged() > 0) {
          damaged.put(id, table.damaged());
        }
      });
      long changes = tables.values().stream().mapToLong(table -> table.progress().needed()).sum();
      listener.accept(
          new ShardView(
              reached, cut, catalog, new Coverage(changes, behind, damaged), state.contents()));
    }
  }

  /** It is called only when records come, so it takes up to a third of the time since the last. */
  private void buildIndexes() {
    long began = System.nanoTime();
    long allowed = Math.min(MAX_BUILD_NANOS, (began - builtNanos) / 3);
    boolean more = true;
    while (more && System.nanoTime() - began <= allowed) {
      more = state.buildIndexes();
    }
    builtNanos = System.nanoTime();
  }
}
