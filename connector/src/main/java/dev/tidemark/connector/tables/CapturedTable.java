package dev.tidemark.connector.tables;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.connector.capture.LogEvent;
import dev.tidemark.connector.capture.Segment;
import dev.tidemark.connector.capture.SourceTable;
import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.schemas.cut.Position;
import dev.tidemark.schemas.table.TableDefinition;
import dev.tidemark.schemas.table.TableName;
import dev.tidemark.schemas.table.TableState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One table name of the pipeline, and all that can happen to it. Whatever changes it bumps its
 * revision, which ends the scans and the column mappings that were made for the one before.
 */
public final class CapturedTable {
  private static final Logger LOG = LoggerFactory.getLogger(CapturedTable.class);

  private final int id;
  private final TableHistory history;
  private final TableProgress progress;
  private final Consumer<CapturedTable> onChange;
  private @Nullable Projection projection;
  private @Nullable Watcher watcher;
  private long revision;

  CapturedTable(
      int id, TableHistory history, TableProgress progress, Consumer<CapturedTable> onChange) {
    this.id = id;
    this.history = history;
    this.progress = progress;
    this.onChange = onChange;
  }

  public int id() {
    return id;
  }

  public TableName name() {
    return history.name;
  }

  public String topic() {
    return history.topic;
  }

  public long revision() {
    return revision;
  }

  public TableState state() {
    return Definitions.state(history);
  }

  public TableDefinition definition() {
    return Definitions.of(id, history);
  }

  public TableProgress progress() {
    return progress;
  }

  TableHistory history() {
    return history;
  }

  /** Known while the table has parts. */
  public Projection projection() {
    return requireNonNull(projection);
  }

  public boolean keyed() {
    return !history.key.isEmpty();
  }

  public boolean isEverywhere() {
    return history.placement.everywhere();
  }

  public boolean hasRecords() {
    return progress.hasRecords();
  }

  public int keySchemaId() {
    return history.keySchema.id();
  }

  public int schemaId() {
    return history.schemas.getLast().id();
  }

  /** None while the table is dropped, suspended or failed. */
  public Collection<Part> parts() {
    return history.generations.parts();
  }

  public @Nullable Part part(long segment) {
    return history.generations.part(segment);
  }

  public Segment segment(Part part) {
    return requireNonNull(history.source).segment(part.segment()).orElseThrow();
  }

  public List<Part> loadingParts() {
    return parts().stream().filter(Part::loading).toList();
  }

  public boolean isLoading() {
    return parts().stream().anyMatch(Part::loading);
  }

  public @Nullable Watcher watcher() {
    return watcher;
  }

  public void watch(@Nullable Watcher newWatcher) {
    watcher = newWatcher;
  }

  public RowEncoder encoder(int[] places) {
    return new RowEncoder(projection(), places, keySchemaId(), history.maxRowBytes);
  }

  /** Whether the commit may be older than the table's present shape. */
  public boolean mayPredateShape(Position commit) {
    return commit.isBefore(history.earlierUntil);
  }

  /** Where each column, by ID, stands in changes of this shape; nothing if that is not certain. */
  public Optional<Map<Integer, Integer>> places(LogEvent.Shape shape, Position commit) {
    List<SourceTable> versions =
        new ArrayList<>(mayPredateShape(commit) ? history.earlier : List.of());
    versions.add(requireNonNull(history.source));
    return ShapeMatch.places(shape.columns(), shape.segment(), versions);
  }

  /**
   * Takes on the table as the catalog now has it. The log may be far behind that.
   *
   * @param reached how far the log has been read
   * @param mark a position that everything in this catalog lies before
   * @return whether what is served is now right only from the mark on
   */
  boolean follow(
      SourceTable described,
      Aliases aliases,
      ConnectorSettings settings,
      IntSupplier schemaIds,
      Position reached,
      Position mark) {
    Projection projected = new Projection(described, aliases, settings);
    projection = projected;
    // The history is stored in Kafka.
    SourceTable next = described.withoutValues();
    SourceTable previous = history.source;
    boolean sameSettings =
        projected.selection().equals(history.selection)
            && projected.placement().equals(history.placement)
            && settings.maxRowBytes() == history.maxRowBytes;
    if (next.equals(previous)
        && sameSettings
        && Objects.equals(projected.obstacle(), history.obstacle)) {
      return false;
    }
    TableDefinition before = definition();
    boolean keepsRows =
        previous != null
            && history.key.equals(projected.key())
            && history.placement.equals(projected.placement())
            && history.selection.agreesWith(projected.selection())
            && SchemaChange.keepsRows(previous, next, keyed());
    if (previous != null
        && keepsRows
        && (!previous.columns().equals(next.columns())
            || previous.lastColumnId() != next.lastColumnId())) {
      history.earlier =
          Stream.concat(
                  mayPredateShape(reached) ? history.earlier.stream() : Stream.empty(),
                  Stream.of(previous))
              .toList();
      history.earlierUntil = mark;
    } else if (!keepsRows || !mayPredateShape(reached)) {
      history.earlier = List.of();
    }
    if (!keepsRows || !sameSettings) {
      history.fault = null;
    }
    history.withholdsVoidRows |=
        hasRecords() && !history.selection.agreesWith(projected.selection());
    history.source = next;
    history.aliases = aliases;
    history.selection = projected.selection();
    history.obstacle = projected.obstacle();
    history.maxRowBytes = settings.maxRowBytes();
    Definitions.update(history, projected, keepsRows, schemaIds);
    restartParts(
        mark,
        segment ->
            !keepsRows
                || requireNonNull(previous)
                    .segment(segment.id())
                    .map(former -> SchemaChange.mayHaveRewritten(former, segment))
                    .orElse(true));
    return state() == TableState.LIVE && !definition().equals(before);
  }

  /** The table is gone from the source, or no longer chosen. */
  void drop(boolean stillChosen) {
    history.withholdsVoidRows |= !stillChosen;
    history.source = null;
    history.earlier = List.of();
    history.suspended = false;
    restartParts(Position.START, segment -> true);
  }

  /** Voids all rows and loads them again, ignoring the log before the mark. */
  public void restart(Position mark) {
    history.fault = null;
    restartParts(mark, segment -> true);
  }

  /** As {@link #restart}, where positions from before may mean nothing. */
  public void restartOnNewLog(Position mark) {
    history.earlier = List.of();
    history.earlierUntil = Position.START;
    restart(mark);
  }

  /** Loads again while the present rows keep serving, if they can. */
  public void reload(Position mark) {
    if (state() != TableState.LIVE) {
      restart(mark);
      return;
    }
    List.copyOf(parts()).forEach(this::loadBeside);
    changed();
  }

  public void suspend() {
    history.suspended = history.source != null;
    restartParts(Position.START, segment -> true);
  }

  public void resume(Position mark) {
    if (history.suspended) {
      history.suspended = false;
      restart(mark);
    }
  }

  public void fail(String problem) {
    LOG.warn("{} has failed: {}", name(), problem);
    history.fault = problem;
    restartParts(Position.START, segment -> true);
  }

  /**
   * A key's bytes hold its schema ID. The keys with the old one are deleted before any row is
   * loaded, since a consumer that decodes them would take those deletes for the new rows'.
   */
  void schemaIdsChanged(boolean ofKey) {
    history.clearing = ofKey && hasRecords();
    restartParts(Position.START, segment -> false);
  }

  /** Whether the sweep that the load waited for is done. */
  public boolean isCleared() {
    return history.clearing && history.swept == history.voidings;
  }

  public void loadAfterClearing(Position mark) {
    history.clearing = false;
    restartParts(mark, segment -> true);
  }

  public void truncate(Part part) {
    history.generations.truncate(part);
    voidRecords();
    changed();
  }

  /** Starts the generations for a multiset's snapshot, of all parts that are loading. */
  public void beginSnapshot() {
    if (parts().stream().allMatch(Part::loading)) {
      progress.restartCounting();
    }
    loadingParts().forEach(this::loadBeside);
    changed();
  }

  /** Ends the load of all parts that are loading. */
  public void switchOver() {
    loadingParts().forEach(history.generations::switchOver);
    changed();
  }

  /** Notes that a record was, or is about to be, written under a generation that will not last. */
  public void needsSweep() {
    history.voidings++;
    onChange.accept(this);
  }

  /**
   * @param voidings what {@link #finishSweep} is to be told
   * @param isVoid stays right however the generations change later
   */
  public record Garbage(long voidings, IntPredicate isVoid) {}

  /** What to sweep. Nothing while rows are on their way back, which would be deleted in between. */
  public Optional<Garbage> garbage() {
    if (history.swept == history.voidings
        || isLoading()
        || (!history.clearing && state() != TableState.LIVE && state() != TableState.DROPPED)) {
      return Optional.empty();
    }
    Set<Integer> valid = Set.copyOf(history.generations.valid());
    int last = history.generations.last();
    return Optional.of(
        new Garbage(
            history.voidings, generation -> generation <= last && !valid.contains(generation)));
  }

  /** Whether a sweep must delete by key alone, since void rows may hold what is now left out. */
  public boolean withholdsVoidRows() {
    return history.withholdsVoidRows;
  }

  public void finishSweep(Garbage garbage) {
    history.swept = garbage.voidings();
    history.withholdsVoidRows &= history.swept != history.voidings;
    onChange.accept(this);
  }

  private void loadBeside(Part part) {
    history.generations.loadBeside(part, keyed());
    voidRecords();
  }

  /** Gives each segment that is captured a part; a new one where its old rows cannot be trusted. */
  private void restartParts(Position mark, Predicate<Segment> untrusted) {
    SourceTable source = history.source;
    List<Segment> segments =
        source == null
                || history.suspended
                || history.clearing
                || history.obstacle != null
                || history.fault != null
            ? List.of()
            : source.segments();
    boolean voided =
        history.generations.retain(segments.stream().map(Segment::id).collect(toSet()));
    for (Segment segment : segments) {
      Part part = part(segment.id());
      if (part == null
          || untrusted.test(segment)
          || !Objects.equals(part.membership(), segment.membership())) {
        voided |= part != null;
        history.generations.restart(segment, mark);
      }
    }
    if (voided) {
      voidRecords();
    }
    changed();
  }

  private void voidRecords() {
    history.voidings += progress.hasRecords() ? 1 : 0;
  }

  private void changed() {
    revision++;
    progress
        .loads()
        .keySet()
        .retainAll(loadingParts().stream().map(Part::loadGeneration).collect(toSet()));
    onChange.accept(this);
  }
}
