package dev.tidemark.materializer.files;

import dev.tidemark.client.TableDescription;
import dev.tidemark.materializer.store.Contents;
import dev.tidemark.materializer.view.Catalog;
import dev.tidemark.materializer.view.Coverage;
import dev.tidemark.materializer.view.ShardView;
import dev.tidemark.schemas.cut.Cut;
import dev.tidemark.schemas.cut.Position;
import dev.tidemark.schemas.table.TableDefinition;
import dev.tidemark.schemas.table.TableName;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Finds the tables' files, and reads them as a pipeline of one shard that never moves. */
public final class TableFiles {
  /** The very first position would mean that the copy is still starting. */
  private static final Position POSITION = new Position(1);

  private static final List<String> ENDINGS = List.of(".csv", ".tsv", ".json", ".jsonl", ".ndjson");

  private TableFiles() {}

  /** A table without a file is an error, since a misspelled name must not look like no rows. */
  public static Path find(Path directory, TableDescription table, List<TableDescription> all) {
    boolean ownsName =
        table.schema().equals("public")
            || all.stream().filter(other -> other.table().equals(table.table())).count() == 1;
    List<String> stems = ownsName ? List.of(table.table(), table.name()) : List.of(table.name());
    List<Path> found =
        stems.stream()
            .flatMap(stem -> ENDINGS.stream().map(ending -> directory.resolve(stem + ending)))
            .filter(Files::exists)
            .toList();
    if (found.isEmpty()) {
      throw Line.problem(
          directory.toAbsolutePath(),
          "there is no file for " + table.name() + ".",
          "Add %1$s.csv or %1$s.json, or leave the table out.".formatted(stems.get(0)));
    }
    if (found.size() > 1) {
      throw Line.problem(directory, table.name() + " has the files " + found + ".", "Keep one.");
    }
    return found.get(0);
  }

  public static ShardView read(Map<TableDescription, Path> files) {
    Map<String, TableName> names = new HashMap<>();
    files.keySet().forEach(one -> names.put(one.name(), new TableName(one.schema(), one.table())));
    List<TableDefinition> definitions = new ArrayList<>();
    NavigableMap<byte[], byte[]> entries = new TreeMap<>(Arrays::compareUnsigned);
    files.forEach((described, file) -> {
      FileTable table = new FileTable(definitions.size() + 1, described, names);
      table.store(FileRow.readAll(described, file), entries);
      definitions.add(table.definition());
    });
    long now = System.currentTimeMillis();
    return new ShardView(
        1,
        new Cut(POSITION, now, now, 1, true, List.of(), List.of(), 0, null),
        Catalog.EMPTY.with(definitions),
        Coverage.WHOLE,
        Contents.of(new FixedSnapshot(entries)));
  }
}
