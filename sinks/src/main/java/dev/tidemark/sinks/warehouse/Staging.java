package dev.tidemark.sinks.warehouse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.tidemark.sinks.files.Csv;
import dev.tidemark.sinks.files.Scratch;
import dev.tidemark.sinks.files.Sql;
import dev.tidemark.sinks.read.Batch;
import dev.tidemark.sinks.read.Feed;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;

/** Fills the staging tables of one batch, on several connections, while the reading goes on. */
final class Staging implements AutoCloseable {
  private static final int CONNECTIONS = 3;

  /** Few enough to be gone by the next collection, which would otherwise copy them. */
  private static final long MAX_NET_BYTES = 12 << 20;

  private interface Job {
    void run(Connection connection) throws SQLException, IOException;
  }

  private final Target target;
  private final Scratch scratch = Scratch.temporary();
  private final BlockingQueue<Connection> idle = new LinkedBlockingQueue<>();
  private final List<Connection> connections = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Stage> created = ConcurrentHashMap.newKeySet();
  private final Map<Stage, Exception> failures = new ConcurrentHashMap<>();
  private final KeyFilter written = new KeyFilter();
  private long netBytes;

  Staging(Target target) throws IOException {
    this.target = target;
  }

  /** Reads the stages' tables up to the batch's cut. */
  void fill(Batch batch, List<Stage> stages) throws IOException {
    Map<Feed, Stage> byFeed = stages.stream().collect(toMap(stage -> stage.feed, stage -> stage));
    batch.read(
        stages.stream().map(stage -> stage.feed).toList(),
        change -> {
          netBytes += requireNonNull(byFeed.get(change.feed())).add(change);
          if (netBytes > MAX_NET_BYTES) {
            flush(stages);
          }
        },
        feed -> failures.containsKey(byFeed.get(feed)));
    flush(stages);
  }

  private void flush(List<Stage> stages) throws IOException {
    for (Stage stage : stages) {
      if (stage.hasPending()) {
        Csv rows = target.csv(scratch.next());
        try (rows) {
          stage.writeRun(rows, written);
        }
        submit(
            stage,
            connection -> {
              try {
                create(connection, stage);
                target.load(connection, stage.table, stage.types(), rows);
              } finally {
                Files.delete(rows.file());
              }
            });
      }
    }
    netBytes = 0;
  }

  private void create(Connection connection, Stage stage) throws SQLException {
    synchronized (stage) {
      if (created.add(stage)) {
        List<String> columns = stage.columns();
        List<String> types = stage.types();
        Sql.execute(
            connection,
            "CREATE "
                + target.stagingKind()
                + " "
                + stage.table
                + IntStream.range(0, types.size())
                    .mapToObj(i -> columns.get(i) + " " + types.get(i))
                    .collect(joining(", ", " (", ")")));
      }
    }
  }

  /** Leaves one row for each key, and returns why some stages cannot be merged. */
  Map<Stage, Exception> finish(Collection<Stage> stages) throws IOException {
    awaitIdle();
    for (Stage stage : stages) {
      submit(
          stage,
          connection -> {
            create(connection, stage);
            if (target.wantsIndexes() && stage.runs() > 0) {
              Sql.execute(
                  connection,
                  "ANALYZE "
                      + stage.table
                      + " ("
                      + stage.column(stage.layout.keyFields().getFirst())
                      + ")");
            }
            if (stage.mayRepeat() && !stage.layout.lacksKey()) {
              Sql.execute(connection, Merge.superseded(stage));
            }
          });
    }
    awaitIdle();
    return failures;
  }

  /** Waits for a free connection, so the files on disk stay few. */
  private void submit(Stage stage, Job job) throws IOException {
    Connection connection = borrow();
    threads.execute(() -> {
      try {
        if (!failures.containsKey(stage)) {
          job.run(connection);
        }
      } catch (SQLException | IOException | RuntimeException e) {
        failures.putIfAbsent(stage, e);
      } finally {
        idle.add(connection);
      }
    });
  }

  private Connection borrow() throws IOException {
    try {
      if (idle.isEmpty() && connections.size() < CONNECTIONS) {
        connections.add(target.connect());
        return connections.getLast();
      }
      return idle.take();
    } catch (SQLException e) {
      throw Warehouse.unreachable(e);
    } catch (InterruptedException _) {
      throw new InterruptedIOException();
    }
  }

  private void awaitIdle() throws IOException {
    try {
      for (int left = connections.size(); left > 0; left--) {
        idle.take();
      }
    } catch (InterruptedException _) {
      throw new InterruptedIOException();
    }
    idle.addAll(connections);
  }

  @Override
  public void close() throws IOException, SQLException {
    try (scratch) {
      threads.close();
      for (Connection connection : connections) {
        connection.close();
      }
    }
  }
}
