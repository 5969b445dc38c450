package dev.tidemark.sinks.archive;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.tidemark.schemas.table.WriterSchema;
import dev.tidemark.sinks.files.DuckDb;
import dev.tidemark.sinks.files.Sql;
import dev.tidemark.sinks.read.SinkProblem;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/** The columns and names of the archive's files. Each file holds rows of one writer schema. */
final class Parquet {
  /** Before the table's own columns. */
  static final List<String> COLUMNS =
      List.of(
          "_op",
          "_position",
          "_tx",
          "_committed_at",
          "_place",
          "_ordinal",
          "_cut",
          "_generation",
          "_shard",
          "_sequence",
          "_key",
          "_spelled");

  static final String SPLIT = "_split";
  static final String SORTED = "sorted";
  private static final String OPTIONS = "FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 32768";

  /** Leaves room for the JVM within a gigabyte. */
  private static final String MEMORY = "400MB";

  private Parquet() {}

  static Connection connect(Path spill) throws SQLException {
    Connection connection = DuckDb.connect("jdbc:duckdb:", MEMORY);
    Sql.execute(connection, "SET temp_directory = " + Sql.literal(spill.toString()));
    Sql.execute(connection, "SET threads = 2");
    Sql.execute(connection, "SET enable_external_file_cache = false");
    return connection;
  }

  /**
   * A group of rows is written from memory, and where rows are very wide it needs more than the
   * limit.
   */
  static void copy(Connection connection, String query, Path to, String moreOptions)
      throws SQLException, IOException {
    String copy =
        "COPY ("
            + query
            + ") TO "
            + Sql.literal(to.toString())
            + " ("
            + OPTIONS
            + moreOptions
            + ")";
    try {
      Sql.execute(connection, copy);
    } catch (SQLException e) {
      if (!String.valueOf(e.getMessage()).contains("Out of Memory")) {
        throw e;
      }
      Utils.delete(to.toFile());
      Sql.execute(connection, "SET memory_limit = '8GB'");
      Sql.execute(connection, copy);
      Sql.execute(connection, "SET memory_limit = '" + MEMORY + "'");
    }
  }

  /**
   * @param label the start of the period and the batch, or {@link #SORTED} and a number
   */
  static String fileName(String label, int schema) {
    return label + "." + schema + ".parquet";
  }

  static int schemaOf(Path file) {
    return Integer.parseInt(file.getFileName().toString().split("\\.", -1)[1]);
  }

  /** DuckDB ignores case, so a name that it would take for an earlier one gets its column's ID. */
  static List<String> names(WriterSchema schema) {
    Set<String> taken =
        Stream.concat(COLUMNS.stream(), Stream.of(SPLIT, "_period"))
            .collect(toCollection(HashSet::new));
    List<String> names = new ArrayList<>();
    for (WriterSchema.Field field : schema.fields()) {
      String name = field.name();
      while (!taken.add(name.toLowerCase(Locale.ROOT))) {
        name += "_" + field.column();
      }
      names.add(name);
    }
    return names;
  }

  static String read(Collection<Path> files) {
    return files.stream()
        .map(file -> Sql.literal(file.toString()))
        .collect(joining(", ", "read_parquet([", "], hive_partitioning = false)"));
  }

  static SinkProblem failed(SQLException cause) {
    return SinkProblem.passing(
        "The archive's files cannot be read or written: "
            + Sql.describe(cause)
            + ". Check the space and the rights.");
  }
}
