package dev.tidemark.materializer.shard;

import dev.tidemark.materializer.store.EntrySink;
import dev.tidemark.materializer.store.Keys;
import dev.tidemark.materializer.store.Numbers;
import dev.tidemark.materializer.store.ShardState;
import dev.tidemark.schemas.cut.Control;
import dev.tidemark.schemas.cut.CutTracker;
import dev.tidemark.schemas.wire.ByteReader;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and logs what a shard must remember besides its rows. */
final class Notes {
  private static final byte[] HEAD = Keys.note(Keys.HEAD, 0);

  /**
   * @param safeMillis when the shard was last known to have had every delete
   * @param last the last complete cut
   */
  record Head(CutTracker.Marks marks, long safeMillis, @Nullable Control last) {}

  /**
   * @param damaged the newest generation that may have missed a delete, or zero
   */
  record Table(CutTracker.Progress progress, int damaged) {}

  private final ShardState state;
  private final EntrySink log;

  Notes(ShardState state, EntrySink log) {
    this.state = state;
    this.log = log;
  }

  Optional<Head> head() {
    return Optional.ofNullable(state.note(HEAD))
        .map(value -> {
          ByteReader in = Numbers.read(value);
          CutTracker.Marks marks =
              new CutTracker.Marks(in.avroLong(), in.avroLong(), in.avroLong() != 0);
          long safeMillis = in.avroLong();
          return new Head(
              marks,
              safeMillis,
              in.position() == value.length
                  ? null
                  : Control.FORMAT.decode(Arrays.copyOfRange(value, in.position(), value.length)));
        });
  }

  /** The last cut is given as it arrived; empty if there is none. */
  void logHead(CutTracker.Marks marks, long safeMillis, byte[] lastCut) {
    log.accept(
        HEAD,
        Numbers.write(marks.sequence(), marks.horizonMillis(), marks.blind() ? 1 : 0, safeMillis)
            .put(lastCut)
            .toArray());
  }

  /** Rows that were logged after a table's note count as seen too. */
  Map<Integer, Table> tables() {
    Map<Integer, Long> seen = state.seen();
    Map<Integer, Table> tables = new HashMap<>();
    seen.forEach(
        (table, sequence) -> tables.put(table, new Table(new CutTracker.Progress(sequence, 0), 0)));
    state
        .notes(Keys.PROGRESS)
        .forEach((table, value) -> {
          ByteReader in = Numbers.read(value);
          tables.put(
              table.intValue(),
              new Table(
                  new CutTracker.Progress(
                      Math.max(in.avroLong(), seen.getOrDefault(table.intValue(), 0L)),
                      in.avroLong()),
                  in.avroInt()));
        });
    return tables;
  }

  void logTable(int id, Table table) {
    log.accept(
        Keys.note(Keys.PROGRESS, id),
        Numbers.write(table.progress().seen(), table.progress().needed(), table.damaged())
            .toArray());
  }

  void logDefinition(int table, byte[] control) {
    log.accept(Keys.note(Keys.DEFINITION, table), control);
  }

  Collection<byte[]> waiting() {
    return state.notes(Keys.WAITING).values();
  }

  /** A null record is no longer waiting. */
  void logWaiting(long sequence, byte @Nullable [] control) {
    log.accept(Keys.note(Keys.WAITING, sequence), control);
  }
}
