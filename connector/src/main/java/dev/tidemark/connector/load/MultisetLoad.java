package dev.tidemark.connector.load;

import dev.tidemark.connector.capture.Visibility;
import dev.tidemark.connector.publish.Batch;
import dev.tidemark.connector.tables.CapturedTable;
import dev.tidemark.connector.tables.Part;
import dev.tidemark.schemas.cut.Position;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Loads a table with no key. A row there has no identity to correct it by, so all chunks share one
 * snapshot, and each transaction counts either through the snapshot or through the log.
 */
final class MultisetLoad extends Load {
  private final Map<Long, Integer> outgoing = new HashMap<>();
  private boolean wroteOutgoing;

  MultisetLoad(CapturedTable table, Batch batch, Pace pace) {
    super(table, batch, pace);
  }

  @Override
  boolean isPinned() {
    return true;
  }

  @Override
  void begin() {
    table.loadingParts().forEach(part -> outgoing.put(part.segment(), part.generation()));
    table.beginSnapshot();
  }

  /** What the snapshot sees belongs only to the rows that serve until the switch. */
  @Override
  public int generation(Part part, long transaction) {
    Visibility snapshot = pinned();
    Integer generation = outgoing.get(part.segment());
    if (snapshot == null || generation == null || !snapshot.sees(transaction)) {
      return part.generation();
    }
    if (!wroteOutgoing) {
      wroteOutgoing = true;
      table.needsSweep();
    }
    return generation;
  }

  @Override
  void splice(Chunk chunk, Visibility snapshot, Position position) {
    publish(chunk, Set.of(), position);
  }
}
