package dev.tidemark.materializer.view;

import static java.util.Objects.requireNonNull;

import dev.tidemark.materializer.store.ChangedKeys;
import dev.tidemark.schemas.cut.Cut;
import java.time.Clock;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the newest cut at which every shard has a view, here or on a peer, and keeps it until a
 * newer one is common. The cut goes back only by {@link #fallBack}.
 */
public final class Views {
  /**
   * Time for a shard's next owner to show the same cut, before an older one is better than none.
   */
  private static final long FALLBACK_MILLIS = 400;

  /** An owner goes on to the next cuts first, and a local store costs no round trip. */
  private static final Comparator<Shelf> PREFERRED =
      Comparator.comparing((Shelf shelf) -> !shelf.owner)
          .thenComparing(shelf -> !shelf.source.isLocal());

  /** Hears of every common view, in order. It must be quick, and hold the view to keep it. */
  public interface Listener {
    /** The changes are those since the view before. */
    void onView(View view, ChangedKeys changes);

    /** There is no view until the next one. */
    void onGap();
  }

  /** Hears of the views of this instance's own stores, in the same way. */
  public interface Relay {
    void onView(int shard, boolean owner, ShardView view, ChangedKeys changes);

    void onWithdrawn(int shard);
  }

  /** How far one source has come. */
  public record Standing(Source source, boolean owner, Cut cut) {
    public String role() {
      return owner ? "owner" : "standby";
    }
  }

  private record Waiter(Predicate<View> wanted, CompletableFuture<View> result) {}

  private final InstantSource clock;
  private final Map<Source, Shelf> shelves = new HashMap<>();
  private final Set<Waiter> waiters = ConcurrentHashMap.newKeySet();
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final List<Relay> relays = new CopyOnWriteArrayList<>();
  private final KeptViews kept;
  private volatile @Nullable View common;
  private volatile boolean shared;
  private long commonCut;
  private long gapMillis;

  public Views() {
    this(Clock.systemUTC());
  }

  public Views(InstantSource clock) {
    this.clock = clock;
    kept = new KeptViews(clock);
  }

  public KeptViews kept() {
    return kept;
  }

  public void listen(Listener listener) {
    listeners.add(listener);
  }

  /** It is first given the views that are still there, without their changes. */
  public synchronized void addRelay(Relay relay) {
    for (Shelf shelf : shelves.values()) {
      if (shelf.source.isLocal()) {
        shelf
            .all()
            .forEach(view ->
                relay.onView(shelf.source.shard(), shelf.owner, view, ChangedKeys.unknown()));
      }
    }
    relays.add(relay);
  }

  public void removeRelay(Relay relay) {
    relays.remove(relay);
  }

  /** Whether other instances have a part in the copy, so that standbys are of use. */
  public boolean isShared() {
    return shared;
  }

  public void share(boolean withOthers) {
    shared = withOthers;
  }

  /** A view of a shard that this instance owns. */
  public void publish(int shard, ShardView view) {
    publish(Source.local(shard), true, view);
  }

  /** Takes over the caller's hold. */
  public void publish(Source source, boolean owner, ShardView view) {
    if (add(source, owner, view)) {
      waiters.forEach(this::serve);
      kept.sweep();
    }
  }

  private synchronized boolean add(Source source, boolean owner, ShardView view) {
    Shelf shelf = shelves.computeIfAbsent(source, Shelf::new);
    shelf.owner = owner;
    if (!shelf.add(view, shared)) {
      return false;
    }
    if (source.isLocal()) {
      relays.forEach(relay -> relay.onView(source.shard(), owner, view, view.changes()));
    }
    boolean formed =
        (view.number() > commonCut || (view.number() == commonCut && common == null)) && form(view);
    if (!formed) {
      shelf.pass(commonCut, new ChangedKeys());
      shelf.trim(commonCut);
    }
    return formed;
  }

  /** Makes this view's cut the common one, if every shard has it. */
  private boolean form(ShardView one) {
    long cut = one.number();
    @Nullable Shelf[] chosen = new Shelf[one.cut().shards()];
    for (Shelf shelf : shelves.values()) {
      int shard = shelf.source.shard();
      if (shelf.at(cut) != null
          && shard < chosen.length
          && (chosen[shard] == null || PREFERRED.compare(shelf, chosen[shard]) < 0)) {
        chosen[shard] = shelf;
      }
    }
    List<Shelf> parts = Stream.of(chosen).filter(Objects::nonNull).toList();
    if (parts.size() < chosen.length) {
      return false;
    }
    ChangedKeys changes = common == null ? ChangedKeys.unknown() : new ChangedKeys();
    View next =
        new View(
            parts.stream().map(shelf -> requireNonNull(shelf.at(cut)).hold()).toList(),
            parts.stream().map(shelf -> shelf.source).toList());
    commonCut = cut;
    for (Shelf shelf : shelves.values()) {
      shelf.pass(cut, parts.contains(shelf) ? changes : new ChangedKeys());
      shelf.trim(cut);
    }
    // Listeners come first, so that none is behind what a reader has seen.
    listeners.forEach(listener -> listener.onView(next, changes));
    replace(next);
    return true;
  }

  /** The shard has left this instance. */
  public void withdraw(int shard) {
    withdraw(Source.local(shard));
  }

  /** The source's views can be read no longer. */
  public void withdraw(Source source) {
    if (remove(source)) {
      waiters.forEach(this::serve);
    }
  }

  private synchronized boolean remove(Source source) {
    Shelf shelf = shelves.remove(source);
    if (shelf == null) {
      return false;
    }
    shelf.clear();
    kept.removeIf(view -> view.sources().contains(source));
    if (source.isLocal()) {
      relays.forEach(relay -> relay.onWithdrawn(source.shard()));
    }
    View current = common;
    if (current == null || !current.sources().contains(source)) {
      return false;
    }
    replace(null);
    gapMillis = clock.millis();
    listeners.forEach(Listener::onGap);
    return formNewest(commonCut);
  }

  /** If there has been no view for a moment, takes the newest that is left, though it is older. */
  public void fallBack() {
    if (common == null && shared && formOlder()) {
      waiters.forEach(this::serve);
    }
  }

  private synchronized boolean formOlder() {
    return common == null && clock.millis() - gapMillis >= FALLBACK_MILLIS && formNewest(0);
  }

  private boolean formNewest(long least) {
    List<ShardView> candidates =
        shelves.values().stream()
            .filter(shelf -> shelf.source.shard() == 0)
            .flatMap(shelf -> shelf.all().stream())
            .filter(view -> view.number() >= least)
            .sorted(Comparator.comparingLong(ShardView::number).reversed())
            .toList();
    return candidates.stream().anyMatch(this::form);
  }

  public synchronized List<Standing> standings() {
    return shelves.values().stream()
        .map(shelf -> new Standing(shelf.source, shelf.owner, shelf.newest().cut()))
        .toList();
  }

  /** The newest common view, or null if there is none. */
  public @Nullable View hold() {
    View view = common;
    while (view != null && !view.tryHold()) {
      view = common;
    }
    return view;
  }

  /** Looks at the newest common view, if there is one. */
  public <T> Optional<T> peek(Function<View, T> look) {
    try (View view = hold()) {
      return view == null ? Optional.empty() : Optional.of(look.apply(view));
    }
  }

  /** The first view that is as wanted, or a {@link TimeoutException}. */
  public CompletableFuture<View> await(Predicate<View> wanted, Duration patience) {
    Waiter waiter = new Waiter(wanted, new CompletableFuture<>());
    waiters.add(waiter);
    serve(waiter);
    return waiter
        .result()
        .orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS)
        .whenComplete((view, failure) -> waiters.remove(waiter));
  }

  private void serve(Waiter waiter) {
    View view = hold();
    if (view != null && !(waiter.wanted().test(view) && waiter.result().complete(view))) {
      view.close();
    }
  }

  private void replace(@Nullable View next) {
    View previous = common;
    common = next;
    if (previous != null) {
      previous.close();
    }
  }
}
