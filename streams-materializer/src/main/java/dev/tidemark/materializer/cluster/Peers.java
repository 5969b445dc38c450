package dev.tidemark.materializer.cluster;

import dev.tidemark.materializer.refusal.Refusal;
import dev.tidemark.materializer.settings.HttpSettings;
import dev.tidemark.materializer.view.ShardView;
import dev.tidemark.materializer.view.Views;
import dev.tidemark.schemas.cut.Control;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.UpgradeRejectedException;
import io.vertx.core.http.WebSocketClient;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.http.WebSocketConnectOptions;
import io.vertx.core.net.PemTrustOptions;
import java.net.ConnectException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a link to every other instance, and takes theirs. When a peer's process has ended, it tells
 * Kafka, which would take many seconds to notice.
 */
public final class Peers implements AutoCloseable {
  /** The number is the version of the messages. */
  public static final String PATH = "/peer/2";

  public static final int MAX_FRAME_BYTES = Wire.MAX_FRAME_BYTES;

  private static final Logger LOG = LoggerFactory.getLogger(Peers.class);
  private static final String COPY = "Tidemark-Copy";
  private static final long TICK_MILLIS = 100;
  private static final int CONNECT_MILLIS = 2000;

  /** Time to meet a lost peer again at a new address, where fencing would hit its new life. */
  private static final int RETURN_TICKS = 5;

  /** Hears of the peers' shards what it hears of this instance's. */
  public interface Listener {
    void onView();

    void onAnswer(int shard, Control answer, @Nullable ShardView view);
  }

  private static final class Peer {
    volatile @Nullable Link link;
    volatile @Nullable String problem;
    boolean connecting;
    int unlistedTicks;

    /** Who it was on its last link, until Kafka has been told that it is gone. */
    Group.@Nullable Member lost;
  }

  private final HttpSettings settings;
  private final Views views;
  private final Listener listener;
  private final Context loop;
  private final WebSocketClient client;
  private final Map<String, Peer> peers = new ConcurrentHashMap<>();
  private final Set<Offer> offers = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Group group;

  public Peers(Vertx vertx, HttpSettings settings, Views views, Listener listener) {
    this.settings = settings;
    this.views = views;
    this.listener = listener;
    loop = vertx.getOrCreateContext();
    WebSocketClientOptions options =
        new WebSocketClientOptions()
            .setMaxFrameSize(MAX_FRAME_BYTES)
            .setMaxMessageSize(MAX_FRAME_BYTES)
            .setMaxConnections(Integer.MAX_VALUE)
            .setConnectTimeout(CONNECT_MILLIS)
            .setSsl(settings.tls() != null);
    HttpSettings.Tls tls = settings.tls();
    if (tls != null && tls.authority() != null) {
      options.setTrustOptions(new PemTrustOptions().addCertPath(tls.authority().toString()));
    }
    client = vertx.createWebSocketClient(options);
  }

  public void join(Group joined) {
    group = joined;
    loop.runOnContext(nothing -> loop.owner().setPeriodic(TICK_MILLIS, id -> tick()));
  }

  private void tick() {
    Group known = group;
    String name = known == null ? null : known.name();
    if (known == null || name == null) {
      return;
    }
    Set<String> addresses = known.peers();
    addresses.forEach(address -> peers.computeIfAbsent(address, _ -> new Peer()));
    peers.forEach((address, peer) -> tend(known, name, address, peer, addresses.contains(address)));
    views.share(!peers.isEmpty() || !offers.isEmpty());
    views.fallBack();
  }

  /** A link outlives the peer's place in the group, since its views stay right. */
  private void tend(Group known, String name, String address, Peer peer, boolean listed) {
    Link link = peer.link;
    if (link != null && link.isClosed()) {
      LOG.info("The link to {} is lost", address);
      peer.lost = link.member();
      peer.link = null;
    }
    if (peer.link != null || (listed && peer.connecting)) {
      return;
    }
    if (listed) {
      peer.unlistedTicks = 0;
      connect(known, name, address, peer);
    } else if (++peer.unlistedTicks > RETURN_TICKS) {
      peers.remove(address);
      Optional.ofNullable(peer.lost)
          .filter(lost ->
              peers.values().stream()
                  .map(other -> other.link)
                  .noneMatch(live -> live != null && lost.equals(live.member())))
          .ifPresent(known::fence);
    }
  }

  private void connect(Group known, String name, String address, Peer peer) {
    int colon = address.lastIndexOf(':');
    WebSocketConnectOptions options =
        new WebSocketConnectOptions()
            .setHost(address.substring(0, colon))
            .setPort(Integer.parseInt(address.substring(colon + 1)))
            .setURI(PATH)
            .setAllowOriginHeader(false)
            .setTimeout(CONNECT_MILLIS)
            .addHeader(COPY, name);
    settings
        .tokens()
        .peerSecret()
        .ifPresent(secret -> options.addHeader("Authorization", "Bearer " + secret));
    peer.connecting = true;
    client
        .connect(options)
        .onComplete(
            socket -> {
              Wire wire = new Wire(socket);
              Link link = new Link(address, wire, views, listener);
              wire.start(link);
              peer.link = link;
              peer.lost = null;
              peer.problem = null;
              peer.connecting = false;
            },
            failure -> {
              peer.connecting = false;
              peer.problem = explain(address, failure);
              // Only a port that was open and is now refused shows that its process has ended.
              if (peer.lost != null
                  && failure instanceof ConnectException
                  && String.valueOf(failure.getMessage()).contains("refused")) {
                LOG.info("{} has ended, so its shards are given to others", address);
                known.evict(peer.lost);
                peer.lost = null;
              }
            });
  }

  private static String explain(String address, Throwable failure) {
    return failure instanceof UpgradeRejectedException rejected
        ? "The instance at "
            + address
            + " answers "
            + rejected.getStatus()
            + " to this one. Give all the same cluster.secret, and each an address of its own."
        : "The instance at "
            + address
            + " cannot be reached: "
            + failure.getMessage()
            + ". If it is running, check its http.host, http.advertised.host and TLS settings.";
  }

  /** Takes a peer's connection, which the caller has authenticated. */
  public void accept(HttpServerRequest request) {
    Group known = group;
    String name = known == null ? null : known.name();
    if (known == null || name == null) {
      throw Refusal.noView();
    }
    if (!name.equals(request.getHeader(COPY)) || request.headers().contains("Origin")) {
      throw new Refusal(
          Refusal.Code.FORBIDDEN,
          "Only the instances of this copy may connect here.",
          "Use /v1/tables.");
    }
    request
        .toWebSocket()
        .onSuccess(socket -> {
          Wire wire = new Wire(socket);
          Offer offer =
              new Offer(
                  wire,
                  known,
                  job -> loop.owner().executeBlocking(Executors.callable(job), false),
                  this::forget);
          wire.start(offer);
          views.addRelay(offer);
          offers.add(offer);
        });
  }

  private void forget(Offer offer) {
    offers.remove(offer);
    views.removeRelay(offer);
  }

  /** Passes on what a shard here has heard, since the command may have come from any instance. */
  public void onAnswer(int shard, Control answer, @Nullable ShardView view) {
    offers.forEach(offer -> offer.onAnswer(shard, answer, view));
  }

  /** For each peer that cannot be reached, the cause and the remedy. */
  public List<String> problems() {
    return peers.values().stream()
        .map(peer -> peer.problem)
        .filter(Objects::nonNull)
        .sorted()
        .toList();
  }

  @Override
  public void close() {
    group = null;
    client.close();
  }
}
