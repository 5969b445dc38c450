package dev.tidemark.materializer.store;

import java.util.Arrays;

/** The keys from one, up to but without another. */
public record KeyRange(byte[] from, byte[] to) {
  static final KeyRange ALL = new KeyRange(new byte[] {0}, new byte[] {(byte) 0xff});

  /** As a part of keys, to be put {@link #under} a prefix: no bound at either end. */
  public static final KeyRange OPEN = new KeyRange(new byte[0], new byte[0]);

  /** The same range among the keys that start with the prefix, where an empty end is theirs. */
  public KeyRange under(byte[] prefix) {
    return prefix.length == 0
        ? this
        : new KeyRange(
            Keys.join(prefix, from), to.length == 0 ? Keys.after(prefix) : Keys.join(prefix, to));
  }

  static KeyRange startingWith(byte[] prefix) {
    return new KeyRange(prefix, Keys.after(prefix));
  }

  public boolean isEmpty() {
    return Arrays.compareUnsigned(from, to) >= 0;
  }

  /** What is left to read after this key. */
  KeyRange beyond(byte[] key, boolean descending) {
    return descending
        ? new KeyRange(from, key)
        : new KeyRange(Arrays.copyOf(key, key.length + 1), to);
  }
}
