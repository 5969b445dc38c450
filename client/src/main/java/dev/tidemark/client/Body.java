package dev.tidemark.client;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An answer's bytes, taken from the network only as fast as they are read. The JDK's own stream
 * waits for ever on a silent connection.
 */
final class Body extends InputStream implements HttpResponse.BodySubscriber<InputStream> {
  private record Piece(List<ByteBuffer> buffers, boolean last, @Nullable Throwable failure) {}

  private final Duration silence;
  private final BlockingQueue<Piece> pieces = new LinkedBlockingQueue<>();
  private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
  private Iterator<ByteBuffer> buffers = Collections.emptyIterator();
  private ByteBuffer current = ByteBuffer.allocate(0);
  private boolean whole;

  Body(Duration silence) {
    this.silence = silence;
  }

  @Override
  public CompletionStage<InputStream> getBody() {
    return CompletableFuture.completedStage(this);
  }

  @Override
  public void onSubscribe(Flow.Subscription given) {
    subscription.complete(given);
    given.request(1);
  }

  @Override
  public void onNext(List<ByteBuffer> next) {
    pieces.add(new Piece(next, false, null));
  }

  @Override
  public void onError(Throwable failure) {
    pieces.add(new Piece(List.of(), true, failure));
  }

  @Override
  public void onComplete() {
    pieces.add(new Piece(List.of(), true, null));
  }

  @Override
  public int read() throws IOException {
    return fill() ? current.get() & 0xff : -1;
  }

  @Override
  public int read(byte[] into, int offset, int most) throws IOException {
    if (most == 0) {
      return 0;
    }
    if (!fill()) {
      return -1;
    }
    int length = Math.min(most, current.remaining());
    current.get(into, offset, length);
    return length;
  }

  /** Before the end, this gives up the connection. */
  @Override
  public void close() {
    if (!whole) {
      var _ = subscription.thenAccept(Flow.Subscription::cancel);
    }
  }

  private boolean fill() throws IOException {
    while (!current.hasRemaining()) {
      if (buffers.hasNext()) {
        current = buffers.next();
      } else if (whole) {
        return false;
      } else {
        Piece piece = take();
        if (piece.failure() != null) {
          pieces.add(piece);
          throw new IOException("the answer broke off", piece.failure());
        }
        whole = piece.last();
        buffers = piece.buffers().iterator();
        if (!whole) {
          subscription.join().request(1);
        }
      }
    }
    return true;
  }

  private Piece take() throws IOException {
    try {
      Piece piece = pieces.poll(silence.toNanos(), TimeUnit.NANOSECONDS);
      if (piece == null) {
        throw new HttpTimeoutException("nothing came for " + silence.toMillis() + " ms");
      }
      return piece;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }
}
