package dev.tidemark.materializer.cluster;

import static java.util.Objects.requireNonNull;

import dev.tidemark.materializer.store.ChangedKeys;
import dev.tidemark.materializer.store.KeyRange;
import dev.tidemark.materializer.store.Storage;
import dev.tidemark.materializer.store.StoreClosedException;
import dev.tidemark.materializer.view.Coverage;
import dev.tidemark.materializer.view.ServedTable;
import dev.tidemark.materializer.view.ShardView;
import dev.tidemark.materializer.view.Views;
import dev.tidemark.schemas.cut.Control;
import dev.tidemark.schemas.cut.Cut;
import dev.tidemark.schemas.wire.ByteReader;
import dev.tidemark.schemas.wire.ByteWriter;
import dev.tidemark.schemas.wire.UnknownFormatException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * This instance's end of a peer's connection. It holds each view that it offers until the peer lets
 * go, and reads it for the peer.
 */
final class Offer implements Wire.End, Views.Relay {
  private static final int REPLY_BYTES = 256 << 10;

  /** A page of more entries is read off the event loop. */
  private static final int QUICK_ENTRIES = 64;

  private final Wire wire;
  private final Group group;
  private final Executor readers;
  private final Consumer<Offer> ended;
  private final Map<Long, ShardView> held = new ConcurrentHashMap<>();

  /** By shard, the last view whose tables and indexes the peer has been told. */
  private final Map<Integer, ShardView> told = new HashMap<>();

  private long lastId;

  Offer(Wire wire, Group group, Executor readers, Consumer<Offer> ended) {
    this.wire = wire;
    this.group = group;
    this.readers = readers;
    this.ended = ended;
  }

  @Override
  public synchronized void onView(int shard, boolean owner, ShardView view, ChangedKeys changes) {
    describe(shard, view);
    wire.send(
        Wire.VIEW, out -> changes.writeTo(putView(view, out.avroLong(shard).put(owner ? 1 : 0))));
  }

  /** An answer to a command, which may have been the peer's. */
  synchronized void onAnswer(int shard, Control answer, @Nullable ShardView view) {
    if (view != null) {
      describe(shard, view);
    }
    wire.send(
        Wire.ANSWER,
        out -> {
          Fields.putBody(answer.cut(), answer.body(), out.avroLong(shard));
          out.put(view == null ? 0 : 1);
          if (view != null) {
            putView(view, out);
          }
        });
  }

  @Override
  public synchronized void onWithdrawn(int shard) {
    told.remove(shard);
    wire.send(Wire.WITHDRAWN, out -> out.avroLong(shard));
  }

  private void describe(int shard, ShardView view) {
    ShardView former = told.put(shard, view);
    if (former != null && former.describesAlike(view)) {
      return;
    }
    for (ServedTable table : view.catalog().everKnown()) {
      boolean known =
          former != null && table.equals(former.catalog().byId(table.definition().id()));
      if (!known) {
        wire.sendLater(
            Wire.DEFINE,
            out -> Fields.putBody(0, new Control.Define(table.definition()), out.avroLong(shard)));
      }
      if (!known || !view.indexes(table).equals(requireNonNull(former).indexes(table))) {
        wire.sendLater(
            Wire.INDEXES,
            out ->
                Fields.putAll(
                    view.indexes(table),
                    out.avroLong(shard).avroLong(table.definition().id()),
                    index -> index.writeTo(out)));
      }
    }
  }

  private ByteWriter putView(ShardView view, ByteWriter out) {
    held.put(++lastId, view.hold());
    Cut cut = view.cut();
    Fields.putBody(
        view.number(),
        new Cut(
            cut.position(),
            cut.madeMillis(),
            cut.asOfMillis(),
            cut.shards(),
            false,
            List.of(),
            cut.loads(),
            cut.retainedBytes(),
            cut.problem()),
        out.avroLong(lastId));
    Coverage coverage = view.coverage();
    out.avroLong(coverage.changes());
    Fields.putAll(coverage.behind(), out, table -> out.avroLong(table));
    Fields.putAll(
        coverage.damaged().entrySet(),
        out,
        table -> out.avroLong(table.getKey()).avroLong(table.getValue()));
    return out;
  }

  @Override
  public void beat(ByteWriter out) {
    Fields.putMember(group.self(), out);
  }

  @Override
  public void onMessage(int kind, ByteReader in) {
    switch (kind) {
      case Wire.BEAT -> {}
      case Wire.RELEASE -> requireNonNull(held.remove(in.avroLong())).close();
      case Wire.GET -> {
        long request = in.avroLong();
        long view = in.avroLong();
        List<byte[]> keys = Fields.all(in, in::avroBytes);
        reply(
            request,
            view,
            keys.size(),
            (snapshot, out) -> Fields.putValues(values(snapshot, keys), out));
      }
      case Wire.PAGE -> {
        long request = in.avroLong();
        long view = in.avroLong();
        KeyRange range = new KeyRange(in.avroBytes(), in.avroBytes());
        boolean descending = in.get() == 1;
        int limit = in.avroInt();
        reply(
            request,
            view,
            limit,
            (snapshot, out) -> Fields.putPage(snapshot.page(range, descending, limit), out));
      }
      default -> throw new UnknownFormatException("a peer's message of kind " + kind);
    }
  }

  private static List<byte @Nullable []> values(Storage.Snapshot snapshot, List<byte[]> keys) {
    List<byte @Nullable []> values = new ArrayList<>();
    for (int bytes = 0; values.size() < keys.size() && bytes < REPLY_BYTES; ) {
      byte[] value = snapshot.get(keys.get(values.size()));
      values.add(value);
      bytes += value == null ? 0 : value.length;
    }
    return values;
  }

  /** An empty reply says that the store cannot be read. */
  private void reply(
      long request, long id, int entries, BiConsumer<Storage.Snapshot, ByteWriter> read) {
    ShardView view = requireNonNull(held.get(id)).hold();
    Runnable job =
        () -> {
          ByteWriter body = new ByteWriter();
          try (view) {
            read.accept(view.snapshot(), body);
          } catch (StoreClosedException | UncheckedIOException e) {
            body.reset();
          }
          wire.send(
              Wire.REPLY, out -> out.avroLong(request).avroBytes(body.array(), 0, body.size()));
        };
    if (entries <= QUICK_ENTRIES) {
      job.run();
    } else {
      readers.execute(job);
    }
  }

  @Override
  public void onClosed() {
    ended.accept(this);
    synchronized (this) {
      held.values().forEach(ShardView::close);
      held.clear();
    }
  }
}
