package dev.tidemark.materializer.embed;

import static java.util.Objects.requireNonNull;

import dev.tidemark.client.Query;
import dev.tidemark.client.Replica;
import dev.tidemark.client.Table;
import dev.tidemark.client.TableDescription;
import dev.tidemark.client.View;
import dev.tidemark.client.Watch;
import dev.tidemark.materializer.engine.Engine;
import dev.tidemark.materializer.files.TableFiles;
import dev.tidemark.materializer.settings.MaterializerSettings;
import dev.tidemark.materializer.view.ShardView;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tables filled from CSV or JSON files, for unit tests. It answers with the same engine as a live
 * copy, needs no Kafka, and never changes.
 */
public final class FileReplica implements Replica {
  private final Engine engine;
  private final Bindings bindings = new Bindings();
  private final List<Watch> watches = new CopyOnWriteArrayList<>();
  private volatile boolean closed;

  private FileReplica(Map<TableDescription, Path> files) {
    ShardView rows = TableFiles.read(files);
    // The settings demand a broker, but an engine connects to nothing.
    engine =
        new Engine(
            MaterializerSettings.parse(Map.of(MaterializerSettings.KAFKA_SERVERS, "unused:1")));
    engine.views().publish(0, rows);
  }

  /**
   * Reads each table from the file of its name, such as {@code accounts.csv} or {@code
   * sales.orders.json}.
   */
  public static FileReplica of(Path directory, List<? extends Table<?>> tables) {
    List<TableDescription> all = tables.stream().map(Table::description).toList();
    Map<TableDescription, Path> files = new LinkedHashMap<>();
    all.forEach(table -> files.put(table, TableFiles.find(directory, table, all)));
    return new FileReplica(files);
  }

  /**
   * A file is JSON if its name ends in {@code .json}, {@code .jsonl} or {@code .ndjson}, and
   * otherwise CSV.
   */
  public static FileReplica of(Map<? extends Table<?>, Path> files) {
    Map<TableDescription, Path> described = new LinkedHashMap<>();
    files.forEach((table, file) -> described.put(table.description(), file));
    return new FileReplica(described);
  }

  @Override
  public <R extends @Nullable Object> R read(Function<View, R> reader) {
    requireOpen();
    try (var view = requireNonNull(engine.viewNow(null))) {
      return LocalView.read(view, engine.resolver(), engine.workers(), bindings, reader);
    }
  }

  /** The files count as being past every position. */
  @Override
  public <R extends @Nullable Object> R readAfter(String position, Function<View, R> reader) {
    return read(reader);
  }

  /** Gives the matching rows, and no change after them. */
  @Override
  public Watch watch(List<? extends Query<?>> queries, Watch.Listener listener) {
    requireOpen();
    Watch watch =
        Watch.start(
            (targets, lastEventId, after) -> Pipe.open(engine, targets, lastEventId),
            queries,
            listener);
    watches.add(watch);
    return watch;
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("The replica is closed.");
    }
  }

  @Override
  public void close() {
    closed = true;
    watches.forEach(Watch::close);
    engine.close();
  }
}
