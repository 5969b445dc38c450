package dev.tidemark.connector.postgres;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.connector.capture.SourceProblem;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.schemas.table.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The DDL that keeps the publication and its tables' replica identities, and its undoing.
 *
 * <p>The replica identities that were replaced are noted in the publication's comment, before they
 * are replaced, so that {@code teardown} needs nothing but the source.
 */
final class Alterations {
  private static final Logger LOG = LoggerFactory.getLogger(Alterations.class);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String NOTE = "Tidemark 1. Replica identities to restore: ";

  private final Connection connection;
  private final String name;

  Alterations(Connection connection, String name) {
    this.connection = connection;
    this.name = name;
  }

  void createPublication() throws SQLException {
    if (Publication.read(connection, name).isEmpty()) {
      Sql.execute(connection, Publication.create(name, Server.version(connection)));
    }
  }

  /** Publishes these relations and no others. Returns false if something has to wait for a lock. */
  boolean publishOnly(Set<Long> wanted) throws SQLException {
    Optional<Publication> publication =
        Publication.read(connection, name).filter(Publication::owned);
    if (publication.isEmpty()) {
      return true;
    }
    List<Relation> relations =
        Relation.readAll(connection, name).stream().filter(Relation::owned).toList();
    Map<Long, String> noted = notes("=");
    Map<Long, String> elsewhere = notes("<>");
    Map<Long, String> replaced = new TreeMap<>();
    for (Relation relation : relations) {
      String original =
          relation.isFull()
              ? noted.getOrDefault(relation.oid(), elsewhere.get(relation.oid()))
              : identityClause(relation);
      if (original != null
          && (wanted.contains(relation.oid())
              || (relation.isFull() && noted.containsKey(relation.oid())))) {
        replaced.put(relation.oid(), original);
      }
    }
    if (!replaced.equals(noted)) {
      Sql.execute(connection, note(replaced));
    }
    boolean done = true;
    for (Relation relation : relations) {
      String original = replaced.get(relation.oid());
      done &=
          wanted.contains(relation.oid())
              ? publish(relation, original)
              : withdraw(relation, sharedWithAnotherPipeline(relation, original) ? null : original);
    }
    return done;
  }

  /**
   * As {@link #publishOnly}. Options that hide changes are set back, but whoever changed them gets
   * a moment to do so.
   */
  boolean keepPublishing(Set<Long> wanted, boolean again) throws SQLException {
    if (again && !hasFitOptions()) {
      Sql.execute(connection, Publication.resetOptions(name, Server.version(connection)));
    }
    return publishOnly(wanted) && hasFitOptions();
  }

  private boolean hasFitOptions() throws SQLException {
    return Publication.read(connection, name)
        .map(found -> found.complete() || !found.owned())
        .orElse(true);
  }

  /** The tables must have been withdrawn. */
  void dropPublication() throws SQLException {
    Sql.execute(connection, "DROP PUBLICATION IF EXISTS " + Syntax.identifier(name));
  }

  private boolean publish(Relation relation, @Nullable String original) throws SQLException {
    List<String> statements = new ArrayList<>();
    if (relation.isFull() != relation.fullIsSafe()) {
      // Another publication's column list may cover the original index, and not the primary key.
      String fallback = original != null && namesIndex(relation, original) ? original : "DEFAULT";
      statements.add(relation.setIdentity(relation.fullIsSafe() ? "FULL" : fallback));
    }
    if (relation.membership() == null) {
      // Older minor releases can lose the later changes of a write that is open meanwhile.
      statements.add(
          "LOCK ONLY " + Syntax.identifier(relation.name()) + " IN SHARE ROW EXCLUSIVE MODE");
      statements.add(relation.addTo(name));
    }
    return alter(relation, statements);
  }

  private boolean withdraw(Relation relation, @Nullable String original) throws SQLException {
    // The table leaves first: published with no identity, it would refuse updates.
    return alter(
            relation, relation.membership() == null ? List.of() : List.of(relation.dropFrom(name)))
        && (original == null
            || !relation.isFull()
            || alter(relation, List.of(relation.setIdentity(stillPossible(relation, original)))));
  }

  /**
   * The original identity, unless it would now make updates fail or names an index that is gone.
   */
  private String stillPossible(Relation relation, String original) throws SQLException {
    if (namesIndex(relation, original)) {
      return original;
    }
    boolean publishedElsewhere =
        Sql.exists(
            connection,
            "SELECT FROM pg_publication_tables WHERE schemaname = ? AND tablename = ? AND pubname <> ?",
            relation.name().schema(),
            relation.name().table(),
            name);
    if (publishedElsewhere) {
      return relation.hasPrimaryKey() ? "DEFAULT" : "FULL";
    }
    return original.equals("NOTHING") ? original : "DEFAULT";
  }

  private boolean namesIndex(Relation relation, String identity) throws SQLException {
    return identity.startsWith("USING")
        && Sql.exists(
            connection,
            "SELECT FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid WHERE i.indrelid = ?::oid AND 'USING INDEX \"' || replace(c.relname, '\"', '\"\"') || '\"' = ?",
            relation.oid(),
            identity);
  }

  private boolean sharedWithAnotherPipeline(Relation relation, @Nullable String original)
      throws SQLException {
    return original != null
        && Sql.exists(
            connection,
            "SELECT FROM pg_publication_rel r JOIN pg_publication p ON p.oid = r.prpubid WHERE r.prrelid = ?::oid AND p.pubname LIKE 'tidemark\\_%' AND p.pubname <> ?",
            relation.oid(),
            name);
  }

  private boolean alter(Relation relation, List<String> statements) throws SQLException {
    return statements.isEmpty()
        || briefly(connection, relation.name(), OptionalLong.of(relation.oid()), statements);
  }

  /**
   * The first lock blocks no reader or writer, so it may wait long enough to displace autovacuum.
   * Waiting for the second does block them, so it gives up at once.
   *
   * @param oid what the name must still stand for
   */
  static boolean briefly(
      Connection connection, TableName table, OptionalLong oid, List<String> statements)
      throws SQLException {
    try {
      Sql.execute(
          connection,
          "BEGIN; SET LOCAL synchronous_commit = off; LOCK ONLY "
              + Syntax.identifier(table)
              + " IN SHARE UPDATE EXCLUSIVE MODE; SET LOCAL lock_timeout = '100ms'");
      if (oid.isPresent()
          && Sql.one(
                  connection,
                  "SELECT to_regclass(?)::oid",
                  row -> row.getLong(1),
                  Syntax.identifier(table))
              != oid.getAsLong()) {
        throw new SQLException("renamed meanwhile");
      }
      Sql.execute(connection, String.join("; ", statements) + "; COMMIT");
      return true;
    } catch (SQLException e) {
      Sql.execute(connection, "ROLLBACK");
      LOG.info("{} cannot be altered just now: {}", table, SourceProblem.describe(e));
      return false;
    }
  }

  private static String identityClause(Relation relation) {
    return switch (relation.identity()) {
      case 'i' -> "USING INDEX " + Syntax.identifier(relation.identityIndex());
      case 'n' -> "NOTHING";
      default -> "DEFAULT";
    };
  }

  /** The notes of the publications whose names compare so with ours. */
  private Map<Long, String> notes(String comparison) throws SQLException {
    Map<Long, String> notes = new TreeMap<>();
    for (String comment :
        Sql.list(
            connection,
            "SELECT c FROM pg_publication, obj_description(oid, 'pg_publication') c WHERE starts_with(c, ?) AND pubname "
                + comparison
                + " ?",
            row -> row.getString(1),
            NOTE,
            name)) {
      try {
        notes.putAll(
            JSON.readValue(
                comment.substring(NOTE.length()), new TypeReference<Map<Long, String>>() {}));
      } catch (JsonProcessingException e) {
        LOG.warn(
            "A publication's comment was edited, so its replica identities cannot be restored");
      }
    }
    return notes;
  }

  /** The statement that notes the identities of relations which someone else is about to alter. */
  String noteFor(List<Relation> relations) throws SQLException {
    Map<Long, String> replaced = notes("=");
    relations.stream()
        .filter(relation -> !relation.isFull())
        .forEach(relation -> replaced.put(relation.oid(), identityClause(relation)));
    return note(replaced);
  }

  private String note(Map<Long, String> replaced) {
    return "COMMENT ON PUBLICATION "
        + Syntax.identifier(name)
        + " IS "
        + Syntax.literal(NOTE + JSON.valueToTree(replaced));
  }
}
