package dev.tidemark.materializer.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.materializer.fakes.ManualClock;
import dev.tidemark.materializer.fakes.MemoryStorage;
import dev.tidemark.materializer.store.Contents;
import dev.tidemark.schemas.cut.Cut;
import dev.tidemark.schemas.cut.Position;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ViewsTest {
  private final ManualClock clock = new ManualClock();
  private final Views views = new Views(clock);
  private final MemoryStorage storage = new MemoryStorage();

  @Test
  void commonViewStaysUntilEveryShardHasANewerOne() {
    publish(0, 1);
    assertThat(common()).isEmpty();
    publish(1, 1);
    publish(0, 2);
    publish(1, 3);
    assertThat(common()).contains(1L);
    publish(0, 3);
    assertThat(common()).contains(3L);
    assertThat(storage.openSnapshots()).isEqualTo(2);
  }

  @Test
  void cutNeverGoesBackWhenShardsReturn() {
    publishBoth(5);
    views.withdraw(0);
    views.withdraw(1);
    publishBoth(4);
    assertThat(common()).isEmpty();
    publishBoth(5);
    assertThat(common()).contains(5L);
  }

  @Test
  void heldViewOutlivesItsSuccessor() {
    publishBoth(1);
    try (View held = views.hold()) {
      publishBoth(2);
      assertThat(held.number()).isEqualTo(1);
      assertThat(storage.openSnapshots()).isEqualTo(4);
    }
    assertThat(storage.openSnapshots()).isEqualTo(2);
  }

  @Test
  void shardFarAheadKeepsFewViewsAndIsStillMetOften() {
    int backlog = 5000;
    for (int cut = 1; cut <= backlog; cut++) {
      publish(0, cut);
      assertThat(storage.openSnapshots()).isLessThanOrEqualTo(128);
    }
    for (int cut = 1; cut <= backlog; cut++) {
      publish(1, cut);
      assertThat(cut - common().orElse(0L)).isLessThanOrEqualTo(cut > backlog - 32 ? 0 : 128);
    }
    assertThat(storage.openSnapshots()).isEqualTo(2);
  }

  @Test
  void waiterGetsTheFirstViewThatItWants() {
    CompletableFuture<View> waiter = views.await(view -> view.number() >= 2, Duration.ofMinutes(1));
    publishBoth(1);
    assertThat(waiter).isNotDone();
    publishBoth(2);
    publishBoth(3);

    try (View view = waiter.join()) {
      assertThat(view.number()).isEqualTo(2);
    }
    assertThat(storage.openSnapshots()).isEqualTo(2);
  }

  @Test
  void waiterTimesOutRatherThanGetAnOlderView() {
    publishBoth(1);

    assertThatThrownBy(views.await(view -> view.number() >= 2, Duration.ofMillis(1))::join)
        .hasCauseInstanceOf(TimeoutException.class);
  }

  @Test
  void aStandbyStandsInAtTheSameCutAtOnceAndAtAnOlderOneAfterAMoment() {
    views.share(true);
    Source owner = new Source(1, "peer");
    Source standby = new Source(1, "other peer");
    for (long cut = 1; cut <= 1000; cut++) {
      publish(Source.local(0), true, cut);
      publish(owner, true, cut);
      if (cut <= 900 && cut % 10 == 0) {
        publish(standby, false, cut);
      }
    }
    publish(Source.local(1), false, 1000);
    assertThat(views.peek(View::sources).orElseThrow()).endsWith(owner);
    assertThat(storage.openSnapshots()).isLessThan(3 * 70);

    views.withdraw(owner);
    assertThat(common()).contains(1000L);
    views.withdraw(1);
    views.fallBack();
    assertThat(common()).isEmpty();
    clock.advance(Duration.ofMillis(400));
    views.fallBack();
    assertThat(common()).contains(900L);

    LongStream.rangeClosed(1001, 5000).forEach(cut -> publish(Source.local(0), true, cut));
    assertThat(common()).contains(900L);
    publish(standby, true, 4990);
    assertThat(common()).contains(4990L);
    views.withdraw(standby);
    views.withdraw(0);
    assertThat(storage.openSnapshots()).isZero();
  }

  @Test
  void theNearestShardIsALocalOne() {
    views.share(true);
    publish(new Source(0, "peer"), true, 1);
    publish(Source.local(1), true, 1);

    try (View view = views.hold()) {
      assertThat(view.nearest()).isSameAs(view.shards().get(1));
    }
  }

  /** A hundred cuts a second. */
  private void publish(Source source, boolean owner, long number) {
    Cut cut = new Cut(new Position(number), 10 * number, 0, 2, true, List.of(), List.of(), 0, null);
    views.publish(
        source,
        owner,
        new ShardView(number, cut, Catalog.EMPTY, Coverage.WHOLE, Contents.of(storage.snapshot())));
  }

  private Optional<Long> common() {
    return views.peek(View::number);
  }

  private void publishBoth(long cut) {
    publish(0, cut);
    publish(1, cut);
  }

  private void publish(int shard, long cut) {
    publish(Source.local(shard), true, cut);
  }
}
