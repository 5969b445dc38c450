package dev.tidemark.connector.load;

import static java.util.Objects.requireNonNull;

import dev.tidemark.connector.capture.Segment;
import dev.tidemark.connector.publish.Batch;
import dev.tidemark.connector.tables.CapturedTable;
import dev.tidemark.connector.tables.EncodedRow;
import dev.tidemark.schemas.change.Envelope;
import dev.tidemark.schemas.change.Origin;
import dev.tidemark.schemas.cut.Position;
import java.nio.ByteBuffer;
import java.util.Set;

/** A scan that publishes the rows of a table's loading parts. */
abstract class Load extends Scan {
  private final Batch batch;
  private final Pace pace;

  Load(CapturedTable table, Batch batch, Pace pace) {
    super(table, table.loadingParts());
    this.batch = batch;
    this.pace = pace;
  }

  @Override
  final Pace pace() {
    return pace;
  }

  final int generationOf(Segment segment) {
    return requireNonNull(table.part(segment.id())).loadGeneration();
  }

  final void publish(Chunk chunk, Set<ByteBuffer> leftOut, Position position) {
    int generation = generationOf(chunk.lane.segment);
    Origin origin = new Origin(position.value(), null, 0, System.currentTimeMillis());
    for (EncodedRow row : chunk.rows()) {
      if (leftOut.isEmpty() || !leftOut.contains(ByteBuffer.wrap(row.sortKey()))) {
        batch.put(table, generation, Envelope.Op.READ, null, row, origin);
      }
    }
  }
}
