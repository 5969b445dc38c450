package dev.tidemark.connector.postgres;

import dev.tidemark.connector.settings.ConnectorSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the log needs of a relation: a place in the publication, and a replica identity. */
final class LogEligibility implements Eligibility {
  private final String publicationName;
  private final Publication publication;
  private final boolean mayAlter;
  private final int serverVersion;

  LogEligibility(Connection connection, ConnectorSettings settings, Publication publication)
      throws SQLException {
    this.publicationName = settings.prefix();
    this.publication = publication;
    this.mayAlter = settings.alterSource() && publication.owned();
    this.serverVersion = Server.version(connection);
  }

  /** The log carries stored generated columns from version 18 on, and virtual ones never. */
  @Override
  public boolean isStreamed(String generated) {
    return generated.isEmpty() || (generated.equals("s") && serverVersion >= 18);
  }

  @Override
  public boolean hasValue(String generated) {
    return isStreamed(generated);
  }

  @Override
  public @Nullable String obstacle(Relation relation, @Nullable Key key) {
    String name = Syntax.identifier(relation.name());
    if (relation.trimmed()) {
      return "The publication leaves out columns or rows of "
          + name
          + ". Use the table's settings for that, and run: "
          + relation.dropFrom(publicationName)
          + "; "
          + relation.addTo(publicationName)
          + ";";
    }
    if (!publication.complete() && !mayAlter) {
      return "The publication leaves out some changes. Run: "
          + Publication.resetOptions(publicationName, serverVersion)
          + ";";
    }
    boolean keyIsIdentity =
        key != null
            && (relation.identity() == 'i'
                ? relation.identityIndex().equals(key.index())
                : key.primary()
                    && (relation.identity() == 'd' || (relation.isFull() && mayAlter(relation))));
    if (!relation.fullIsSafe() && !keyIsIdentity) {
      return name
          + " needs a primary key as its replica identity: FULL would make its updates fail, because of a generated column or another publication's column list.";
    }
    if (!mayAlter(relation)
        && (relation.membership() == null || !(relation.isFull() || keyIsIdentity))) {
      return "The connector may not alter "
          + name
          + ", so its changes cannot be read. Have its owner run: "
          + (relation.isFull() || !relation.fullIsSafe() ? "" : relation.setIdentity("FULL") + "; ")
          + (relation.membership() == null ? relation.addTo(publicationName) + ";" : "");
    }
    return null;
  }

  /** Null while the publication's options may be hiding changes. */
  @Override
  public @Nullable String membership(Relation relation, @Nullable Key key, List<Integer> streamed) {
    return relation.membership() == null || !publication.complete()
        ? null
        : relation.membership() + "/" + publication.version();
  }

  @Override
  public @Nullable String identityRemedy(Relation relation) {
    if (!relation.fullIsSafe()) {
      return "Drop its virtual generated column or the other publication's column list, so that it can have REPLICA IDENTITY FULL.";
    }
    return relation.isFull() || mayAlter(relation)
        ? null
        : "Have its owner run: " + relation.setIdentity("FULL") + ";";
  }

  private boolean mayAlter(Relation relation) {
    return mayAlter && relation.owned();
  }
}
