package dev.tidemark.materializer;

import dev.tidemark.materializer.cluster.Peers;
import dev.tidemark.materializer.engine.Engine;
import dev.tidemark.materializer.http.HttpFront;
import dev.tidemark.materializer.operate.Commander;
import dev.tidemark.materializer.operate.Metrics;
import dev.tidemark.materializer.operate.Monitor;
import dev.tidemark.materializer.operate.Patrol;
import dev.tidemark.materializer.operate.Status;
import dev.tidemark.materializer.operate.Verifier;
import dev.tidemark.materializer.settings.MaterializerSettings;
import dev.tidemark.materializer.streams.ShardApp;
import dev.tidemark.materializer.view.ShardView;
import dev.tidemark.materializer.view.Views;
import dev.tidemark.schemas.cut.Control;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A running materializer: it builds its shards from Kafka, and answers queries on all shards over
 * HTTP.
 */
public final class Materializer implements AutoCloseable {
  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
  private final Engine engine;
  private final Commander commander;
  private final HttpFront http;
  private final Peers peers;
  private final Monitor monitor;
  private final ShardApp app;
  private final Patrol patrol;

  /** The topics need not exist yet. Throws a {@link BindException} if the port is taken. */
  public Materializer(MaterializerSettings settings) throws IOException {
    engine = new Engine(settings);
    Views views = engine.views();
    Metrics metrics = new Metrics(engine);
    commander = new Commander(settings.pipeline(), settings.kafka(), views);
    Verifier verifier = new Verifier(commander, views, metrics);
    http = new HttpFront(settings.http(), engine, new FromPeers());
    peers = http.peers();
    monitor = new Monitor(settings, engine, verifier, peers::problems, metrics);
    try {
      http.listen(commander, verifier, monitor);
      app = new ShardApp(settings, views, new FromShards());
    } catch (IOException | RuntimeException e) {
      http.close();
      engine.close();
      throw e;
    }
    peers.join(app.group());
    patrol = new Patrol(views, engine.resolver(), verifier, settings.verifyInterval());
  }

  public Status status() {
    return monitor.status(engine.resolver(), true);
  }

  /** What stopped the materializer for good, if anything has. */
  public Optional<Throwable> failure() {
    return Optional.ofNullable(failure.getNow(null));
  }

  /** It hands over its shards first, and answers from its peers' until the port closes. */
  @Override
  public void close() {
    engine.readiness().stop();
    patrol.close();
    app.close();
    http.close();
    commander.close();
    engine.close();
  }

  private class FromPeers implements Peers.Listener {
    @Override
    public void onView() {
      engine.readiness().observe();
    }

    @Override
    public void onAnswer(int shard, Control answer, @Nullable ShardView view) {
      commander.onAnswer(shard, answer, view);
    }
  }

  private final class FromShards extends FromPeers implements ShardApp.Listener {
    @Override
    public void onAnswer(int shard, Control answer, @Nullable ShardView view) {
      super.onAnswer(shard, answer, view);
      peers.onAnswer(shard, answer, view);
    }

    @Override
    public void onFailure(Throwable cause) {
      failure.complete(cause);
    }
  }
}
