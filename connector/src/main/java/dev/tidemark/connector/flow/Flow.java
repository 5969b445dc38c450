package dev.tidemark.connector.flow;

import dev.tidemark.connector.capture.Source;
import dev.tidemark.connector.publish.Batch;
import dev.tidemark.connector.publish.Bookmark;
import dev.tidemark.connector.publish.Cutter;
import dev.tidemark.connector.publish.Offsets;
import dev.tidemark.connector.publish.Topics;
import dev.tidemark.connector.registry.Registry;
import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.connector.tables.Registration;
import dev.tidemark.connector.tables.Tables;
import dev.tidemark.schemas.cut.Position;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** The source task's work: sessions while the source is there, and word of why while it is not. */
public final class Flow implements AutoCloseable {
  private static final long DIAL_WAIT_NANOS = Duration.ofMillis(100).toNanos();
  private static final long STANDING_MILLIS = 250;

  private final ConnectorSettings settings;
  private final Offsets offsets;
  private final Topics topics;
  private final @Nullable Registration registration;
  private final Semaphore doorbell = new Semaphore(0);
  private final Dialer dialer;
  private @Nullable Session session;
  private boolean hasTopics;
  private boolean definitionsLost;
  private long reportedMillis;
  private long standingMillis;
  private volatile Standing standing;

  public Flow(ConnectorSettings settings, Offsets offsets, Source.Opener opener) {
    this.settings = settings;
    this.offsets = offsets;
    this.topics = new Topics(settings);
    this.registration =
        settings.registry() == null ? null : new Registration(new Registry(settings.registry()));
    this.dialer = new Dialer(opener, doorbell::release);
    this.standing = Standing.apart(offsets.checkpoint(), null);
  }

  /** As of a recent commit. Any thread may ask. */
  public Standing standing() {
    return standing;
  }

  /**
   * The records of one Kafka transaction, or null after a short wait. The caller must have
   * committed the ones before.
   */
  public @Nullable List<SourceRecord> poll() throws InterruptedException {
    doorbell.drainPermits();
    try {
      List<SourceRecord> records = session != null ? session.poll() : connect();
      if (records == null
          && doorbell.tryAcquire(
              session == null ? DIAL_WAIT_NANOS : session.patienceNanos(), TimeUnit.NANOSECONDS)) {
        doorbell.release();
      }
      return records;
    } catch (SQLException | RetriableException e) {
      endSession();
      dialer.failed(e);
      standing = Standing.apart(offsets.checkpoint(), dialer.problem());
      return null;
    }
  }

  /** Call it when Kafka has committed the records of the last poll. */
  public void committed() {
    if (session != null) {
      session.release(offsets.checkpoint().bookmark().position());
      definitionsLost = false;
      if (Math.abs(System.currentTimeMillis() - standingMillis) >= STANDING_MILLIS) {
        standingMillis = System.currentTimeMillis();
        standing = session.standing(offsets.checkpoint());
      }
    }
  }

  private @Nullable List<SourceRecord> connect() throws SQLException, InterruptedException {
    if (!hasTopics) {
      definitionsLost |= topics.ensurePipelineTopics(offsets.isNew());
      hasTopics = true;
    }
    Source source = dialer.poll(offsets.checkpoint().bookmark());
    if (source == null) {
      standing = Standing.apart(offsets.checkpoint(), dialer.problem());
      return report();
    }
    try {
      session = new Session(settings, offsets, topics, registration, source, doorbell::release);
    } catch (RuntimeException e) {
      // Left open, it would keep the next try from the log.
      source.close();
      throw e;
    }
    session.open(definitionsLost);
    return session.poll();
  }

  /** A cut at the same position, so that readers learn what is wrong. */
  private @Nullable List<SourceRecord> report() {
    Bookmark bookmark = offsets.checkpoint().bookmark();
    String problem = dialer.problem();
    boolean mayCut =
        bookmark.openCommit().equals(Position.START)
            && !bookmark.position().isBefore(bookmark.holdUntil())
            && !definitionsLost;
    if (problem == null
        || !(mayCut || offsets.checkpoint().tables() == 0)
        || System.currentTimeMillis() - reportedMillis < 5 * Session.HEARTBEAT_MILLIS) {
      return null;
    }
    reportedMillis = System.currentTimeMillis();
    Tables tables = new Tables(settings, offsets.tables(), offsets.checkpoint().lastSchemaId());
    return new Cutter(settings.pipeline(), offsets, tables, new Batch(offsets))
        .cut(bookmark, List.of(), new Cutter.Report(List.of(), 0, problem));
  }

  private void endSession() {
    if (session != null) {
      session.close();
      session = null;
    }
  }

  @Override
  public void close() {
    endSession();
    dialer.close();
    topics.close();
  }
}
