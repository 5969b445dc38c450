package dev.tidemark.schemas.cut;

import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The rule that completes a cut, for one shard: cut <i>n</i> is complete when all cuts before it
 * are, and each table that it lists has been seen up to the listed sequence number.
 *
 * <p>A complete cut is <em>exact</em> unless compaction took a record before it in favour of one
 * after it. Sequence numbers have no holes, so such a loss shows. Whatever replaced the record was
 * written before the hole was seen; therefore every cut made after that moment is exact again.
 */
public final class CutTracker {
  /** Spares a reader of a compacted topic from storing a new horizon for each hole. */
  private static final long HORIZON_STEP_MILLIS = 1000;

  /**
   * How far one table has come.
   *
   * @param needed the highest sequence number that a complete cut lists
   */
  public record Progress(long seen, long needed) {}

  /**
   * What a reader must store besides each table's progress and the waiting records.
   *
   * @param sequence of the last record taken from the cuts topic
   * @param horizonMillis cuts made before this are not exact
   * @param blind whether cuts were lost, so that only a full one can be trusted next
   */
  public record Marks(long sequence, long horizonMillis, boolean blind) {
    public static final Marks START = new Marks(0, 0, false);
  }

  /** How a table's record relates to those before it. */
  public enum Arrival {
    NEXT,
    AFTER_HOLE,
    REPEAT
  }

  private static final class Counter {
    long seen;
    long needed;
  }

  private final InstantSource clock;
  private final Map<Integer, Counter> tables = new HashMap<>();
  private final Set<Integer> behind = new HashSet<>();
  private final Deque<Control> waitingCuts = new ArrayDeque<>();
  private long sequence;
  private long covered;
  private long horizonMillis;
  private boolean blind;

  /** How many entries of the first waiting cut are known to be met. */
  private int met;

  public CutTracker(
      InstantSource clock, Marks marks, Map<Integer, Progress> progress, List<Control> waiting) {
    this.clock = clock;
    sequence = marks.sequence();
    horizonMillis = marks.horizonMillis();
    blind = marks.blind();
    progress.forEach((table, stored) -> {
      counter(table).seen = stored.seen();
      need(table, stored.needed());
    });
    for (Control control : waiting) {
      sequence = Math.max(sequence, control.sequence());
      if (control.body() instanceof Cut) {
        waitingCuts.add(control);
      }
    }
  }

  public Arrival arrived(int table, long recordSequence) {
    Counter counter = counter(table);
    if (recordSequence <= counter.seen) {
      return Arrival.REPEAT;
    }
    boolean hole = recordSequence > counter.seen + 1;
    counter.seen = recordSequence;
    if (hole) {
      distrustOlderCuts();
    }
    return hole ? Arrival.AFTER_HOLE : Arrival.NEXT;
  }

  /** Takes a record of the cuts topic, and says whether it is of any further use. */
  public boolean arrived(Control control) {
    if (control.sequence() <= sequence) {
      return false;
    }
    if (control.sequence() > sequence + 1) {
      blind = true;
      distrustOlderCuts();
    }
    sequence = control.sequence();
    if (control.body() instanceof Cut cut) {
      blind &= !cut.full();
      return !blind && waitingCuts.add(control);
    }
    return !(control.body() instanceof Control.Part);
  }

  /**
   * The first entry that keeps the next cut from being complete. Tables that the reader does not
   * follow, such as one whose new topic it has yet to find, hold nothing up.
   */
  public Cut.@Nullable Moved awaited(IntPredicate followed) {
    Control next = waitingCuts.peek();
    if (next == null) {
      return null;
    }
    for (List<Cut.Moved> moved = ((Cut) next.body()).moved(); met < moved.size(); met++) {
      Cut.Moved entry = moved.get(met);
      if (counter(entry.table()).seen < entry.sequence() && followed.test(entry.table())) {
        return entry;
      }
    }
    return null;
  }

  /** Removes and returns the next cut if it is complete. */
  public @Nullable Control complete(IntPredicate followed) {
    if (waitingCuts.isEmpty() || awaited(followed) != null) {
      return null;
    }
    Control next = waitingCuts.remove();
    met = 0;
    for (Cut.Moved entry : ((Cut) next.body()).moved()) {
      need(entry.table(), entry.sequence());
    }
    return next;
  }

  public boolean isExact(Cut cut) {
    return cut.madeMillis() >= horizonMillis;
  }

  /** The tables that lack records of a complete cut, because they were not followed. */
  public Set<Integer> behind() {
    behind.removeIf(table -> counter(table).seen >= counter(table).needed);
    return Set.copyOf(behind);
  }

  /** If not, every record that the table lacks belongs to a cut that is not complete yet. */
  public boolean mayBeBehind(int table) {
    return behind.contains(table);
  }

  /** The cut that will complete next, if it has arrived. */
  public @Nullable Control next() {
    return waitingCuts.peek();
  }

  /** How many records the complete cuts cover. */
  public long covered() {
    return covered;
  }

  public int waitingCuts() {
    return waitingCuts.size();
  }

  public Progress progress(int table) {
    return new Progress(counter(table).seen, counter(table).needed);
  }

  public Marks marks() {
    return new Marks(sequence, horizonMillis, blind);
  }

  private void need(int table, long needed) {
    Counter counter = counter(table);
    covered += needed - counter.needed;
    counter.needed = needed;
    if (counter.seen < needed) {
      behind.add(table);
    }
  }

  /** A record is gone, so it may have taken an older one with it. */
  public void distrustOlderCuts() {
    long now = clock.millis();
    if (now >= horizonMillis) {
      horizonMillis = now + HORIZON_STEP_MILLIS;
    }
  }

  private Counter counter(int table) {
    return tables.computeIfAbsent(table, _ -> new Counter());
  }
}
