package dev.tidemark.materializer.embed;

import dev.tidemark.client.Replica;
import dev.tidemark.client.TidemarkException;
import dev.tidemark.client.Watch;
import dev.tidemark.materializer.engine.Engine;
import dev.tidemark.materializer.refusal.Refusal;
import dev.tidemark.materializer.settings.MaterializerSettings;
import dev.tidemark.materializer.streams.LocalFeed;
import dev.tidemark.materializer.streams.ShardApp;
import dev.tidemark.materializer.view.View;
import dev.tidemark.schemas.cut.Position;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A whole copy of the chosen tables in this process, which it keeps current from Kafka. A read
 * touches no network. It opens no port, and only reads from Kafka.
 */
public final class EmbeddedReplica implements Replica {
  private static final long READY_POLL_MILLIS = 20;

  private final Engine engine;
  private final LocalFeed feed;
  private final Bindings bindings = new Bindings();
  private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
  private volatile @Nullable TidemarkException stopped;

  private EmbeddedReplica(MaterializerSettings settings) {
    engine = new Engine(settings);
    try {
      feed =
          new LocalFeed(
              settings,
              engine.views(),
              new ShardApp.Listener() {
                @Override
                public void onView() {
                  engine.readiness().observe();
                }

                @Override
                public void onFailure(Throwable cause) {
                  stopped =
                      new TidemarkException(
                          TidemarkException.NO_STATUS,
                          "stopped",
                          "The embedded copy has stopped: " + cause.getMessage(),
                          "No two processes can share a data.dir. To build the copy anew, empty it.",
                          cause);
                  // Its watches then try again, and are told why there is no more.
                  engine.watches().close();
                }
              });
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  /**
   * Starts to build the copy, or goes on with the one in {@code data.dir}, and returns at once.
   *
   * @param settings the materializer's: {@code kafka.bootstrap.servers}, and usually {@code tables}
   *     and {@code data.dir}
   */
  public static EmbeddedReplica start(Map<String, String> settings) {

    return new EmbeddedReplica(MaterializerSettings.parseOnlyOurs(settings));
  }

  /** Whether it has loaded, indexed and caught up with all its tables, as {@code /readyz} says. */
  public boolean isReady() {
    return engine.readiness().isReady();
  }

  /**
   * Returns this replica once it is ready. If that takes too long, it throws and goes on loading.
   */
  public EmbeddedReplica awaitReady(Duration patience) throws InterruptedException {
    long began = System.nanoTime();
    while (!isReady()) {
      requireRunning();
      if (System.nanoTime() - began > patience.toNanos()) {
        throw new TidemarkException(
            TidemarkException.NO_STATUS,
            "not_ready",
            "The embedded copy is not ready after " + patience.toMillis() + " ms.",
            "Allow more time, and check kafka.bootstrap.servers, pipeline.name and that the connector runs.");
      }
      Thread.sleep(READY_POLL_MILLIS);
    }
    return this;
  }

  @Override
  public <R extends @Nullable Object> R read(Function<dev.tidemark.client.View, R> reader) {
    return readOn(view(null), reader);
  }

  @Override
  public <R extends @Nullable Object> R readAfter(
      String position, Function<dev.tidemark.client.View, R> reader) {
    Position after;
    try {
      after = Position.parse(position);
    } catch (IllegalArgumentException e) {
      throw LocalView.failure(
          new Refusal(
              Refusal.Code.BAD_VALUE,
              "The position cannot be read.",
              "Give " + e.getMessage() + "."));
    }
    return readOn(view(after), reader);
  }

  private <R extends @Nullable Object> R readOn(
      View view, Function<dev.tidemark.client.View, R> reader) {
    try (view) {
      return LocalView.read(view, engine.resolver(), engine.workers(), bindings, reader);
    }
  }

  private View view(@Nullable Position after) {
    requireRunning();
    try {
      View now = engine.viewNow(after);
      return now != null ? now : engine.awaitView(after).join();
    } catch (CompletionException | Refusal e) {
      throw LocalView.failure(Refusal.of(e));
    }
  }

  private void requireRunning() {
    TidemarkException cause = stopped;
    if (cause != null) {
      throw new TidemarkException(
          cause.status(), cause.code(), cause.problem(), cause.hint(), cause.getCause());
    }
  }

  @Override
  public Watch watch(
      List<? extends dev.tidemark.client.Query<?>> queries, Watch.Listener listener) {
    requireRunning();
    Watch watch =
        Watch.start((targets, lastEventId, after) -> open(targets, lastEventId), queries, listener);
    watches.add(watch);
    var _ = watch.ended().whenComplete((nothing, failure) -> watches.remove(watch));
    return watch;
  }

  private InputStream open(List<String> targets, @Nullable String lastEventId) {
    requireRunning();
    return Pipe.open(engine, targets, lastEventId);
  }

  @Override
  public void close() {
    watches.forEach(Watch::close);
    stopped =
        new TidemarkException(TidemarkException.NO_STATUS, "closed", "The replica is closed.", "");
    feed.close();
    engine.close();
  }
}
