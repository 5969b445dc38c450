package dev.tidemark.materializer.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.Snapshot;

/**
 * Reads the pages of one RocksDB. For a short page, making an iterator costs more than reading it,
 * so a few are kept.
 */
final class Pages implements AutoCloseable {
  private static final int PAGE_BYTES = 256 << 10;
  private static final int SHORT_PAGE = 128;
  private static final int COPY_BYTES = 256;

  private final RocksDB db;
  private final AtomicReferenceArray<Cursor> spare =
      new AtomicReferenceArray<>(2 * Runtime.getRuntime().availableProcessors());

  Pages(RocksDB db) {
    this.db = db;
  }

  Storage.Page read(Snapshot moment, KeyRange range, boolean descending, int limit)
      throws RocksDBException {
    if (descending || limit > SHORT_PAGE || range.to().length > Cursor.MAX_BOUND_BYTES) {
      return readOnce(moment, range, descending, limit);
    }
    Cursor cursor = take();
    try {
      return collect(cursor.seek(db, moment, range), false, limit);
    } catch (RocksDBException e) {
      cursor.rest();
      throw e;
    } finally {
      keep(cursor);
    }
  }

  private Storage.Page readOnce(Snapshot moment, KeyRange range, boolean descending, int limit)
      throws RocksDBException {
    try (Slice start = new Slice(range.from());
        Slice end = new Slice(range.to());
        ReadOptions bounded =
            new ReadOptions()
                .setSnapshot(moment)
                .setIterateLowerBound(start)
                .setIterateUpperBound(end);
        RocksIterator iterator = db.newIterator(bounded)) {
      if (descending) {
        iterator.seekToLast();
      } else {
        iterator.seekToFirst();
      }
      return collect(iterator, descending, limit);
    }
  }

  private static Storage.Page collect(RocksIterator iterator, boolean descending, int limit)
      throws RocksDBException {
    List<Storage.Entry> page = new ArrayList<>();
    // An array that native code makes costs several times as much as a copy of this one.
    byte[] copy = new byte[COPY_BYTES];
    for (long bytes = 0; iterator.isValid(); ) {
      int length = iterator.key(copy);
      byte[] key = length <= copy.length ? Arrays.copyOf(copy, length) : iterator.key();
      length = iterator.value(copy);
      byte[] value = length <= copy.length ? Arrays.copyOf(copy, length) : iterator.value();
      page.add(new Storage.Entry(key, value));
      bytes += key.length + value.length;
      if (page.size() >= limit || bytes >= PAGE_BYTES) {
        return new Storage.Page(page, false);
      }
      if (descending) {
        iterator.prev();
      } else {
        iterator.next();
      }
    }
    iterator.status();
    return new Storage.Page(page, true);
  }

  private Cursor take() {
    for (int i = 0; i < spare.length(); i++) {
      Cursor cursor = spare.getAndSet(slot(i), null);
      if (cursor != null) {
        return cursor;
      }
    }
    return new Cursor();
  }

  private void keep(Cursor cursor) {
    for (int i = 0; i < spare.length(); i++) {
      if (spare.compareAndSet(slot(i), null, cursor)) {
        return;
      }
    }
    cursor.close();
  }

  /** Threads start at different slots, so that each mostly meets its own cursor again. */
  private int slot(int attempt) {
    return (int) ((Thread.currentThread().threadId() + attempt) % spare.length());
  }

  /** Call it after each write: a kept iterator would hold on to buffers that have been flushed. */
  void rest() {
    for (int slot = 0; slot < spare.length(); slot++) {
      Cursor cursor = spare.getAndSet(slot, null);
      if (cursor != null) {
        cursor.rest();
        keep(cursor);
      }
    }
  }

  /** Nobody may be reading. */
  @Override
  public void close() {
    for (int slot = 0; slot < spare.length(); slot++) {
      Cursor cursor = spare.getAndSet(slot, null);
      if (cursor != null) {
        cursor.close();
      }
    }
  }
}
