package dev.tidemark.materializer.shard;

import static java.util.stream.Collectors.toMap;

import dev.tidemark.materializer.store.EntrySink;
import dev.tidemark.materializer.store.Keys;
import dev.tidemark.materializer.store.ShardState;
import dev.tidemark.materializer.store.StoredRow;
import dev.tidemark.materializer.view.Catalog;
import dev.tidemark.materializer.view.Coverage;
import dev.tidemark.materializer.view.ServedTable;
import dev.tidemark.materializer.view.ShardView;
import dev.tidemark.schemas.change.Stamp;
import dev.tidemark.schemas.cut.Control;
import dev.tidemark.schemas.cut.Cut;
import dev.tidemark.schemas.cut.CutTracker;
import dev.tidemark.schemas.table.TableDefinition;
import dev.tidemark.schemas.topic.Pipeline;
import dev.tidemark.schemas.wire.ByteWriter;
import dev.tidemark.schemas.wire.WireFormat;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An active shard. It logs all that it consumes before it returns, so that any instance can take
 * over from any commit, and it publishes a view at each cut that is complete, exact, and not
 * overtaken by rows of a later one. It never waits: a cut that cannot be shown is passed over.
 */
public final class Shard {
  private static final int MAX_WAITING_CUTS = 4096;

  /** Far less than the compaction lag. */
  private static final long YOUNG_MILLIS = Duration.ofMinutes(30).toMillis();

  /** Damage until the next exact cut: the store may hold generations that are not defined yet. */
  private static final int ANY_GENERATION = Integer.MAX_VALUE;

  /** Hears what complete cuts bring. */
  public interface Listener {
    /** Takes over the hold on the view. */
    void onView(ShardView view);

    /**
     * @param view null if the cut could not be shown; the listener must hold it to keep it
     */
    void onAnswer(Control answer, @Nullable ShardView view);
  }

  private record Waiting(Control control, byte[] bytes) {}

  private final ShardState state;
  private final EntrySink log;
  private final Notes notes;
  private final Listener listener;
  private final InstantSource clock;
  private final CutTracker tracker;
  private final Feeds feeds;
  private final Deque<Waiting> waiting = new ArrayDeque<>();
  private final Map<Integer, Long> loggedNeeds = new HashMap<>();
  private final ByteWriter scratch = new ByteWriter();
  private Map<Integer, Integer> damaged;
  private Catalog catalog;
  private CutTracker.@Nullable Marks loggedMarks;
  private long safeMillis;
  private @Nullable Waiting last;

  /** No view before this cut: an earlier run may have shown a later one. */
  private long firstShown = Long.MAX_VALUE;

  /** The state must have been restored to the changelog's end. The log passes entries on to it. */
  public Shard(
      ShardState state,
      EntrySink log,
      Predicate<String> followsTopic,
      Listener listener,
      InstantSource clock) {
    this.state = state;
    this.log = log;
    this.listener = listener;
    this.clock = clock;
    notes = new Notes(state, log);
    Optional<Notes.Head> logged = notes.head();
    Notes.Head head = logged.orElse(new Notes.Head(CutTracker.Marks.START, clock.millis(), null));
    loggedMarks = logged.map(Notes.Head::marks).orElse(null);
    safeMillis = head.safeMillis();
    last =
        head.last() == null ? null : new Waiting(head.last(), Control.FORMAT.encode(head.last()));
    catalog = Catalog.EMPTY.with(state.definitions());
    feeds = new Feeds(followsTopic);
    catalog.everKnown().forEach(table -> feeds.learn(table.definition()));
    notes.waiting().forEach(bytes -> enqueue(Control.FORMAT.decode(bytes), bytes));
    Map<Integer, Notes.Table> tables = notes.tables();
    damaged =
        tables.entrySet().stream()
            .filter(entry -> entry.getValue().damaged() > 0)
            .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().damaged()));
    tracker =
        new CutTracker(
            clock,
            head.marks(),
            tables.entrySet().stream()
                .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().progress())),
            waiting.stream().map(Waiting::control).toList());
    state.admit(nextCut());
  }

  /** Takes a record of a table's topic. */
  public void onChange(Stamp stamp, byte[] kafkaKey, byte @Nullable [] envelope) {
    if (!arrive(stamp.table(), stamp.sequence())) {
      return;
    }
    feeds.reached(stamp.table(), stamp.cut());
    byte[] key =
        Keys.rowPrefix(scratch.reset(), stamp.table(), WireFormat.schemaId(kafkaKey))
            .put(stamp.sortKey())
            .toArray();
    log.accept(key, StoredRow.encode(stamp, envelope, scratch.reset()));
    advance();
  }

  /** Takes a record of the cuts topic. */
  public void onControl(byte[] bytes) {
    Control control = Control.FORMAT.decode(bytes);
    Waiting known = last != null ? last : waiting.peek();
    if (known != null && known.control().lineage() != control.lineage()) {
      throw new OtherPipelineException();
    }
    if (tracker.arrived(control)) {
      enqueue(control, bytes);
      notes.logWaiting(control.sequence(), bytes);
      state.admit(nextCut());
    }
    advance();
    if (!tracker.marks().equals(loggedMarks)) {
      logHead();
    }
  }

  /**
   * The cuts topic has been read to its end, so views from here on are no older than any before.
   */
  public void onCutsDrained() {
    firstShown =
        Math.max(
            waiting.stream()
                .map(Waiting::control)
                .filter(control -> control.body() instanceof Cut)
                .mapToLong(Control::cut)
                .max()
                .orElse(0),
            last == null ? 0 : last.control().cut());
    ShardView view = view();
    if (view != null) {
      listener.onView(view);
    }
  }

  public boolean hasDrainedCuts() {
    return firstShown != Long.MAX_VALUE;
  }

  /** What keeps the next cut from being complete. */
  public Cut.@Nullable Moved awaited() {
    return tracker.awaited(feeds::isFollowed);
  }

  /**
   * The table's topic has been read to its end without that record: it was a tombstone, and
   * expired.
   */
  public void onExpired(Cut.Moved awaited) {
    arrive(awaited.table(), awaited.sequence());
    tracker.distrustOlderCuts();
    suspectDamage(awaited.table());
    logTable(awaited.table());
    logHead();
    advance();
  }

  public Feeds feeds() {
    return feeds;
  }

  /** The topics that only fill the buffer now. Holding them back keeps views coming. */
  public List<String> topicsAhead() {
    return state.isFillingUp() ? feeds.beyond(state.admitted()) : List.of();
  }

  public boolean cutsAreAhead() {
    return tracker.waitingCuts() > MAX_WAITING_CUTS;
  }

  private void enqueue(Control control, byte[] bytes) {
    waiting.add(new Waiting(control, bytes));
    if (control.body() instanceof Control.Define define) {
      feeds.learn(define.table());
    }
  }

  private boolean arrive(int table, long sequence) {
    CutTracker.Arrival arrival = tracker.arrived(table, sequence);
    if (arrival == CutTracker.Arrival.AFTER_HOLE) {
      suspectDamage(table);
    }
    // The head also precedes the first row, or a later run could not tell how old that row is.
    if (loggedMarks == null
        || (arrival == CutTracker.Arrival.AFTER_HOLE && !tracker.marks().equals(loggedMarks))) {
      logHead();
    }
    return arrival != CutTracker.Arrival.REPEAT;
  }

  /**
   * A record is gone. After long enough, it may have been the last trace of a delete. And if it is
   * too young for compaction, Kafka has lost it, and nothing replaces it.
   */
  private void suspectDamage(int table) {
    boolean young =
        last != null
            && last.control().cut() >= firstShown
            && clock.millis() - ((Cut) last.control().body()).madeMillis() < YOUNG_MILLIS
            && !tracker.mayBeBehind(table);
    if ((young || clock.millis() - safeMillis > Pipeline.TOMBSTONE_RETENTION.toMillis())
        && damaged.getOrDefault(table, 0) != ANY_GENERATION) {
      markDamaged(table, ANY_GENERATION);
    }
  }

  /** At an exact cut all holes are behind the shard, so later generations are whole. */
  private void boundDamage() {
    damaged.forEach((table, generation) -> {
      ServedTable known = catalog.byId(table);
      if (generation == ANY_GENERATION && known != null) {
        markDamaged(
            table, known.definition().generations().stream().max(Integer::compare).orElse(0));
      }
    });
  }

  private void markDamaged(int table, int generation) {
    // Views share the map, so it is never changed in place.
    damaged = new HashMap<>(damaged);
    damaged.put(table, generation);
    logTable(table);
  }

  private void advance() {
    for (Control cut = tracker.complete(feeds.followed());
        cut != null;
        cut = tracker.complete(feeds.followed())) {
      complete(cut);
    }
  }

  private void complete(Control control) {
    List<TableDefinition> definitions = new ArrayList<>();
    List<Control> answers = new ArrayList<>();
    while (!waiting.isEmpty() && waiting.element().control().sequence() <= control.sequence()) {
      Waiting next = waiting.remove();
      notes.logWaiting(next.control().sequence(), null);
      if (next.control().body() instanceof Control.Define define) {
        definitions.add(define.table());
        notes.logDefinition(define.table().id(), next.bytes());
      } else if (next.control().body() instanceof Cut) {
        last = next;
      } else {
        answers.add(next.control());
      }
    }
    catalog = catalog.with(definitions);
    Cut cut = (Cut) control.body();
    for (Cut.Moved moved : cut.moved()) {
      if (!Objects.equals(loggedNeeds.put(moved.table(), moved.sequence()), moved.sequence())) {
        logTable(moved.table());
      }
    }
    if (tracker.isExact(cut)) {
      safeMillis = Math.max(safeMillis, cut.madeMillis());
      boundDamage();
    }
    logHead();
    ShardView view = view();
    answers.forEach(
        answer -> listener.onAnswer(answer, answer.cut() == control.cut() ? view : null));
    if (view != null) {
      listener.onView(view);
    }
    state.admit(nextCut());
  }

  private @Nullable ShardView view() {
    if (last == null) {
      return null;
    }
    long number = last.control().cut();
    Cut cut = (Cut) last.control().body();
    // With part of a later cut in the store, a snapshot would show half a transaction.
    boolean whole =
        number >= firstShown && tracker.isExact(cut) && state.isClearOfRowsAfter(number);
    return whole
        ? new ShardView(
            number,
            cut,
            catalog,
            new Coverage(tracker.covered(), tracker.behind(), damaged),
            state.contents())
        : null;
  }

  private long nextCut() {
    Control next = tracker.next();
    return next != null ? next.cut() : last == null ? 1 : last.control().cut() + 1;
  }

  private void logTable(int table) {
    notes.logTable(table, new Notes.Table(tracker.progress(table), damaged.getOrDefault(table, 0)));
  }

  private void logHead() {
    loggedMarks = tracker.marks();
    notes.logHead(loggedMarks, safeMillis, last == null ? new byte[0] : last.bytes());
  }
}
