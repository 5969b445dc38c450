package dev.tidemark.materializer.cluster;

import static java.util.Objects.requireNonNull;

import dev.tidemark.schemas.topic.Pipeline;
import dev.tidemark.schemas.wire.ByteReader;
import dev.tidemark.schemas.wire.ByteWriter;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.WebSocketBase;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One WebSocket between two instances. A message is a kind and its fields, and all that are waiting
 * go in one frame. Each side beats, and hangs up on one that is silent, as a paused process is.
 */
final class Wire {
  /** Room for the largest row, beside a batch of other messages. */
  static final int MAX_FRAME_BYTES = 2 * Pipeline.MAX_RECORD_BYTES;

  static final int BEAT = 1;
  static final int DEFINE = 2;
  static final int INDEXES = 3;
  static final int VIEW = 4;
  static final int ANSWER = 5;
  static final int WITHDRAWN = 6;
  static final int REPLY = 7;
  static final int RELEASE = 8;
  static final int GET = 9;
  static final int PAGE = 10;

  private static final Logger LOG = LoggerFactory.getLogger(Wire.class);
  private static final long BEAT_MILLIS = 200;
  private static final int SILENT_BEATS = 7;
  private static final int FRAME_BYTES = 1 << 20;

  /** Is called on the connection's event loop. */
  interface End {
    /** Must read all the message's fields. */
    void onMessage(int kind, ByteReader in);

    void beat(ByteWriter out);

    void onClosed();
  }

  private final WebSocketBase socket;
  private final Context loop;
  private final ByteWriter waiting = new ByteWriter();
  private final Deque<Buffer> frames = new ArrayDeque<>();

  /** Whether a flush is on its way, and whether anything waits that cannot be put off. */
  private boolean flushing;

  private boolean due;
  private volatile boolean closed;
  private int silentBeats;
  private long beatTimer;

  /** Make it on the connection's event loop. */
  Wire(WebSocketBase socket) {
    this.socket = socket;
    this.loop = requireNonNull(Vertx.currentContext());
  }

  void start(End end) {
    beatTimer = loop.owner().setPeriodic(1, BEAT_MILLIS, _ -> beat(end));
    socket.closeHandler(_ -> close(end));
    socket.exceptionHandler(_ -> close(end));
    socket.binaryMessageHandler(frame -> {
      silentBeats = 0;
      try {
        receive(frame.getBytes(), end);
      } catch (RuntimeException e) {
        LOG.warn("A peer's message cannot be read, so the connection is made anew", e);
        close(end);
      }
    });
  }

  /** Beats are counted rather than time, so that a pause of this process accuses no other. */
  private void beat(End end) {
    if (++silentBeats > SILENT_BEATS) {
      close(end);
    } else {
      send(BEAT, end::beat);
    }
  }

  private void close(End end) {
    if (!closed) {
      closed = true;
      loop.owner().cancelTimer(beatTimer);
      socket.shutdown(1, TimeUnit.MILLISECONDS);
      end.onClosed();
    }
  }

  private void receive(byte[] frame, End end) {
    synchronized (this) {
      flushing = true;
    }
    for (ByteReader in = new ByteReader(frame, 0); !closed && in.position() < frame.length; ) {
      end.onMessage(in.get(), in);
    }
    flush();
  }

  /** Safe from any thread. */
  void send(int kind, Consumer<ByteWriter> fields) {
    if (enqueue(kind, fields, true)) {
      loop.runOnContext(nothing -> flush());
    }
  }

  /** It goes with the next message that is sent, which is a beat at the latest. */
  void sendLater(int kind, Consumer<ByteWriter> fields) {
    enqueue(kind, fields, false);
  }

  private synchronized boolean enqueue(int kind, Consumer<ByteWriter> fields, boolean urgent) {
    if (closed) {
      return false;
    }
    fields.accept(waiting.put(kind));
    if (waiting.size() > FRAME_BYTES) {
      seal();
    }
    boolean wakes = urgent && !flushing;
    flushing |= urgent;
    due |= urgent;
    return wakes;
  }

  private void seal() {
    frames.add(Buffer.buffer(waiting.size()).appendBytes(waiting.array(), 0, waiting.size()));
    waiting.reset();
  }

  private void flush() {
    List<Buffer> ready;
    synchronized (this) {
      if (due && waiting.size() > 0) {
        seal();
      }
      ready = List.copyOf(frames);
      frames.clear();
      flushing = false;
      due = false;
    }
    if (!closed) {
      ready.forEach(socket::writeBinaryMessage);
    }
  }

  boolean isClosed() {
    return closed;
  }
}
