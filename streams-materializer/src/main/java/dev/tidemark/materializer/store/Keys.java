package dev.tidemark.materializer.store;

import dev.tidemark.schemas.wire.ByteReader;
import dev.tidemark.schemas.wire.ByteWriter;
import java.util.Arrays;

/** The keys of the store and of its changelog. The first byte says what kind of entry it is. */
public final class Keys {
  /** The last complete cut, and how reading stands. */
  public static final byte HEAD = 1;

  public static final byte PROGRESS = 2;
  public static final byte DEFINITION = 3;

  /** A record of the cuts topic whose cut is not complete yet. */
  public static final byte WAITING = 4;

  /** The last rewrite of the changelog, and the one under way. */
  public static final byte REWRITE = 5;

  /** Only in the store: the changelog offset that it holds everything up to. */
  static final byte CHECKPOINT = 6;

  /** Only in the store: the highest cut that has any row in it. */
  static final byte HIGHEST_CUT = 7;

  /** Only where there is no changelog: how far each topic has been read. */
  public static final byte OFFSETS = 8;

  /** Only in the store: which packs of the changelog it has had. */
  public static final byte TAIL = 9;

  /** Only in a rewrite: the highest sequence number of a table's rows. */
  static final byte SEEN = 10;

  static final byte ROW = 16;

  public static final KeyRange ROWS = KeyRange.startingWith(new byte[] {ROW});

  /** Only in the store, as are the next two. */
  static final byte INDEX_ENTRY = 17;

  /** How far an index is built. */
  static final byte INDEX_STATE = 18;

  /** The key of a row whose schema was not known when it was stored follows. */
  static final byte UNINDEXED = 19;

  private Keys() {}

  /** Any entry but a row. Those of one kind sort by their number. */
  public static byte[] note(byte kind, long number) {
    return new ByteWriter().put(kind).bigEndian(number, Long.BYTES).toArray();
  }

  static long numberOf(byte[] noteKey) {
    return new ByteReader(noteKey, 1).bigEndian(Long.BYTES);
  }

  /**
   * The sort key follows. With the key's schema ID in it, each row here is exactly one Kafka key,
   * so the store mirrors the topic even while a sweep deletes the keys of an earlier schema.
   */
  public static ByteWriter rowPrefix(ByteWriter out, int table, int keySchemaId) {
    return out.put(ROW).avroLong(table).bigEndian(keySchemaId, 4);
  }

  public static int tableOf(byte[] rowKey) {
    return new ByteReader(rowKey, 1).avroInt();
  }

  public static byte[] join(byte[] start, byte[] rest) {
    byte[] whole = Arrays.copyOf(start, start.length + rest.length);
    System.arraycopy(rest, 0, whole, start.length, rest.length);
    return whole;
  }

  /** The first key after all that start with the prefix. No sort key is all ones. */
  public static byte[] after(byte[] prefix) {
    int length = prefix.length;
    while (prefix[length - 1] == (byte) 0xff) {
      length--;
    }
    byte[] next = Arrays.copyOf(prefix, length);
    next[length - 1]++;
    return next;
  }
}
