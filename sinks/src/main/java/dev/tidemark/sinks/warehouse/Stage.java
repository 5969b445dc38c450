package dev.tidemark.sinks.warehouse;

import static java.util.Objects.requireNonNull;

import dev.tidemark.schemas.change.Effect;
import dev.tidemark.schemas.table.RowLayouts;
import dev.tidemark.schemas.table.TableName;
import dev.tidemark.schemas.wire.ByteReader;
import dev.tidemark.schemas.wire.WireFormat;
import dev.tidemark.sinks.files.Csv;
import dev.tidemark.sinks.read.Change;
import dev.tidemark.sinks.read.Feed;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One table's changes on their way into a staging table. They are netted by key in memory, and go
 * in a run whenever memory is short. The staging table's columns are the fields, c0 and so on, and
 * then three.
 */
final class Stage {
  /**
   * The shard and the key: a row that moves is deleted in one shard and put in another, in any
   * order.
   */
  static final String IDENTITY = "identity_hex";

  /**
   * 0 where the key is in no earlier run, so that only the other rows need be matched against all.
   */
  static final String RUN = "run";

  /** 1 for a row to insert, -1 for one to remove. */
  static final String DELTA = "copies_added";

  private static final int OVERHEAD_BYTES = 250;

  final Feed feed;
  final TableName name;
  final Layout layout;
  final boolean replaces;
  final String table;

  private final RowLayouts rows;
  private final Set<Integer> generations;
  private final int[] keyPlaces;
  private Map<ByteBuffer, Change> net = new LinkedHashMap<>();
  private int runs;
  private boolean subtracts;
  private boolean mayRepeat;

  /**
   * @param replaces whether it holds all rows, and not only what changed
   */
  Stage(Feed feed, TableName name, Layout layout, boolean replaces, String table) {
    this.feed = feed;
    this.name = name;
    this.layout = layout;
    this.replaces = replaces;
    this.table = table;
    rows = new RowLayouts(feed.definition());
    generations = Set.copyOf(layout.generations());
    keyPlaces =
        feed.definition().columns().stream()
            .mapToInt(column -> feed.definition().key().indexOf(column.id()))
            .toArray();
  }

  /** Returns the memory that it took. */
  long add(Change change) {
    if (!generations.contains(change.stamp().generation())) {
      return 0;
    }
    byte[] key = change.stamp().sortKey();
    Change replaced =
        net.put(
            ByteBuffer.allocate(key.length + 1).put((byte) change.shard()).put(key).flip(), change);
    return size(change) - (replaced == null ? 0 : size(replaced));
  }

  private static long size(Change change) {
    return OVERHEAD_BYTES
        + 3L * change.key().length
        + (change.value() == null ? 0 : change.value().length);
  }

  boolean hasPending() {
    return !net.isEmpty();
  }

  int runs() {
    return runs;
  }

  /** Whether some key may be in several runs. */
  boolean mayRepeat() {
    return mayRepeat;
  }

  boolean subtracts() {
    return subtracts;
  }

  List<String> types() {
    return Stream.concat(
            layout.fields().stream().map(Layout.Field::type),
            Stream.of("VARCHAR", "INTEGER", "INTEGER"))
        .toList();
  }

  List<String> columns() {
    return Stream.concat(
            layout.fields().stream().map(this::column), Stream.of(IDENTITY, RUN, DELTA))
        .toList();
  }

  String column(Layout.Field field) {
    return "c" + layout.fields().indexOf(field);
  }

  @SuppressWarnings("ByteBufferBackingArray") // Each buffer is one whole key.
  void writeRun(Csv out, KeyFilter written) throws IOException {
    runs++;
    for (Map.Entry<ByteBuffer, Change> entry : net.entrySet()) {
      Change change = entry.getValue();
      write(change, out);
      boolean repeated = written.add(entry.getKey().array()) && runs > 1;
      mayRepeat |= repeated;
      subtracts |= change.stamp().effect() == Effect.SUBTRACT;
      (change.isOfMultiset() ? out.hex(change.identity()).none() : out.hex(entry.getKey().array()))
          .number(repeated ? runs : 0)
          .number(change.removes() ? -1 : 1)
          .endRow();
    }
    net = new LinkedHashMap<>();
  }

  /**
   * Where a key is kept as text, 1.50 and 1.5 must still match, so it is written as a delete has
   * it.
   */
  private void write(Change change, Csv out) {
    byte[] value = change.stamp().effect() == Effect.DELETE ? null : change.value();
    ByteReader row =
        value == null
            ? null
            : rows.current(
                WireFormat.schemaId(value), new ByteReader(value, change.stamp().rowStart()));
    for (int i = 0; i < keyPlaces.length; i++) {
      Layout.Field field = layout.fields().get(i);
      if (keyPlaces[i] >= 0 && (row == null || field.isText())) {
        out.value(field.kind(), rows.codec(i), keyValue(change, keyPlaces[i]));
        if (row != null) {
          rows.codec(i).skip(row);
        }
      } else if (row != null) {
        out.value(field.kind(), rows.codec(i), row);
      } else {
        out.none();
      }
    }
  }

  private static ByteReader keyValue(Change change, int place) {
    Change.Values key = requireNonNull(change.keyValues());
    for (int i = 0; i < place; i++) {
      key.codecs()[i].skip(key.in());
    }
    return key.in();
  }
}
