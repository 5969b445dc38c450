package dev.tidemark.sinks.warehouse;

import java.util.BitSet;
import java.util.zip.CRC32C;

/** Remembers any number of keys in 8 MB, by one bit each. */
final class KeyFilter {
  private static final int BITS = 1 << 26;

  private final BitSet seen = new BitSet(BITS);
  private final CRC32C hash = new CRC32C();

  /** False only if the key is new. */
  boolean add(byte[] key) {
    hash.reset();
    hash.update(key);
    int bit = (int) (hash.getValue() % BITS);
    boolean known = seen.get(bit);
    seen.set(bit);
    return known;
  }
}
