package dev.tidemark.materializer.work;

import dev.tidemark.materializer.refusal.Refusal;
import dev.tidemark.schemas.wire.ByteWriter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs queries. A short one is answered on the thread that asks. A long one gets a thread of its
 * own, but only some of those run at a time, in turns, so that a core is left for lookups and for
 * the shards. One that waits for its reader takes no turn.
 */
public final class Workers implements AutoCloseable {
  private static final long TURN_NANOS = Duration.ofMillis(5).toNanos();

  /** What one query may use. */
  public record Limits(Duration time, long memoryBytes) {}

  /** Of the job that the thread is running. */
  private static final ThreadLocal<Work.@Nullable Pace> PACE = new ThreadLocal<>();

  private final Limits limits;
  private final AtomicLong memory = new AtomicLong();
  private final Semaphore turns =
      new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() - 1), true);
  private final ExecutorService threads =
      Executors.newCachedThreadPool(job -> {
        Thread thread = new Thread(job, "tidemark-query");
        thread.setDaemon(true);
        return thread;
      });

  public Workers(Limits limits) {
    this.limits = limits;
  }

  /** Returns what the job has left unsent. */
  ByteWriter run(Work.Pace pace, Consumer<Work> job) {
    PACE.set(pace);
    try (Work work = new Work(limits, memory, pace)) {
      job.accept(work);
      return work.out();
    } finally {
      PACE.set(null);
    }
  }

  /** For a caller that spends its own thread, and takes the answer in one piece. */
  public Work unpaced() {
    return new Work(
        limits,
        memory,
        new Work.Pace() {
          @Override
          public void pause() {}

          @Override
          public void flush(ByteWriter out) {
            if (out.size() > limits.memoryBytes()) {
              throw new Refusal(
                  Refusal.Code.TOO_MANY_ROWS,
                  "The answer has more than " + limits.memoryBytes() + " bytes.",
                  "Read its rows one by one with forEach, or raise query.memory.bytes.");
            }
          }
        });
  }

  /** Runs the job on a thread of its own. What it flushes goes to the outlet. */
  public void start(Outlet outlet, Consumer<Work> job) {
    threads.execute(() -> {
      InTurns pace = new InTurns(outlet);
      try {
        run(pace, job);
      } finally {
        pace.beforeWaiting();
      }
    });
  }

  /**
   * Call it before a job blocks. It gives up the job's turn, or ends a try on the asking thread.
   */
  static void beforeWaiting() {
    Work.Pace pace = PACE.get();
    if (pace != null) {
      pace.beforeWaiting();
    }
  }

  /** Starts something and waits for it, where the thread may wait. */
  public static <T> T await(Supplier<CompletableFuture<T>> call) {
    Work.Pace pace = PACE.get();
    return pace == null ? call.get().join() : pace.await(call);
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  /**
   * A job needs a turn only once it has proved long, so one that just waits for a peer never
   * queues.
   */
  private final class InTurns implements Work.Pace {
    private final Outlet outlet;
    private int pauses;
    private boolean hasTurn;
    private long began;

    InTurns(Outlet outlet) {
      this.outlet = outlet;
    }

    @Override
    public void pause() {
      if (outlet.isClosed() || threads.isShutdown()) {
        throw new ReaderGoneException();
      }
      if (pauses < QuickTry.MAX_PAUSES) {
        pauses++;
      } else if (!hasTurn || System.nanoTime() - began > TURN_NANOS) {
        beforeWaiting();
        turns.acquireUninterruptibly();
        hasTurn = true;
        began = System.nanoTime();
      }
    }

    @Override
    public void flush(ByteWriter out) {
      outlet.send(out.toArray());
      out.reset();
      outlet.awaitRoom();
    }

    @Override
    public void beforeWaiting() {
      if (hasTurn) {
        hasTurn = false;
        turns.release();
      }
    }
  }
}
