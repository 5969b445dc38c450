package dev.tidemark.connector.binlog;

import dev.tidemark.schemas.table.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a statement in the binlog may have done to rows. Where in doubt it says more: a table that
 * is loaded for nothing is right again soon, and one that is not stays wrong.
 *
 * @param tables those that it names, as it writes them
 */
record Statement(Effect effect, List<TableName> tables) {
  /** From the mildest on. All but the first may have changed the catalog. */
  enum Effect {
    NONE,
    CATALOG,
    /** Rows may share a key that was only a unique index. */
    INDEX_DROPPED,
    TRUNCATED,
    REWRITTEN,
    /** Any table of the schemas that it names. */
    UNKNOWN
  }

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<skipped>/\\*M?!\\d*|\\*/|/\\*.*?\\*/|(?:--\\s|#)[^\\n]*)|`(?:[^`]++|``)*+`|\"(?:[^\"\\\\]++|\"\"|\\\\.)*+\"|'(?:[^'\\\\]++|''|\\\\.)*+'|[\\w$\\x{80}-\\x{10ffff}]++|\\S",
          Pattern.DOTALL);
  private static final Pattern HARMLESS =
      Pattern.compile(
          "(FLUSH|ANALYZE|OPTIMIZE|REVOKE|INSTALL|UNINSTALL|SET (PASSWORD|DEFAULT ROLE)|RENAME USER|ALTER (DATABASE|SCHEMA|INSTANCE)|CREATE (DATABASE|SCHEMA)"
              + "|(CREATE|ALTER|DROP)( OR REPLACE)? (TEMPORARY|USER|ROLE|DEFINER|ALGORITHM|SQL|VIEW|TRIGGER|PROCEDURE|FUNCTION|AGGREGATE|EVENT|SERVER|SEQUENCE|PACKAGE|UNDO|TABLESPACE|RESOURCE|SPATIAL REFERENCE)) .*");
  private static final Pattern KEEPS_ROWS =
      Pattern.compile(
          "((ADD|RENAME|ALTER) (INDEX|KEY|UNIQUE|FULLTEXT|SPATIAL|CONSTRAINT|CHECK|FOREIGN|PARTITION)|ALTER( COLUMN)? \\S+ (SET|DROP) DEFAULT|DROP CHECK|(DIS|EN)ABLE KEYS|(COMMENT|AUTO_INCREMENT|ALGORITHM|LOCK)( =)? \\S+$|FORCE$)( .*)?");
  private static final Pattern DROPS_INDEX =
      Pattern.compile("DROP (INDEX|KEY)( IF EXISTS)? (?!`?PRIMARY).*");

  static Statement parse(String sql, String schema) {
    List<String> tokens = new ArrayList<>();
    for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
      if (token.group("skipped") == null) {
        tokens.add(token.group().startsWith("'") ? "'" : token.group());
      }
    }
    if (startsWith(tokens, "SET STATEMENT") > 0) {
      tokens = tokens.subList(indexOf(tokens, "FOR") + 1, tokens.size());
    }
    if (HARMLESS.matcher(head(tokens) + " ").matches()) {
      return new Statement(Effect.NONE, List.of());
    }
    if (startsWith(
            tokens,
            "GRANT|CREATE TABLE IF NOT EXISTS|CREATE( OR REPLACE)?( UNIQUE| FULLTEXT| SPATIAL| VECTOR)? INDEX")
        > 0) {
      return new Statement(Effect.CATALOG, List.of());
    }
    // A name in another character set than UTF-8 is garbled, and could be any.
    if (tokens.stream().anyMatch(token -> token.contains("\ufffd"))) {
      return unknown(tokens, schema);
    }
    int at;
    if ((at = startsWith(tokens, "TRUNCATE( TABLE)?")) > 0) {
      return new Statement(Effect.TRUNCATED, List.of(name(tokens, at, schema)));
    }
    if ((at = startsWith(tokens, "CREATE( OR REPLACE)? TABLE")) > 0) {
      return new Statement(Effect.REWRITTEN, List.of(name(tokens, at, schema)));
    }
    if ((at = startsWith(tokens, "(DROP|RENAME|REPAIR( \\w+)?) TABLES?")) > 0) {
      return new Statement(Effect.REWRITTEN, names(tokens, at, schema));
    }
    if (startsWith(tokens, "DROP INDEX") > 0) {
      return new Statement(
          DROPS_INDEX.matcher(head(tokens)).matches() ? Effect.INDEX_DROPPED : Effect.REWRITTEN,
          List.of(name(tokens, indexOf(tokens, "ON") + 1, schema)));
    }
    if ((at = startsWith(tokens, "ALTER( ONLINE)?( IGNORE)? TABLE( IF EXISTS)?")) > 0) {
      return altered(tokens, at, schema);
    }
    if ((at = startsWith(tokens, "(DROP|CREATE OR REPLACE) (DATABASE|SCHEMA)( IF EXISTS)?")) > 0) {
      return unknown(List.of(), name(tokens, at, "").table());
    }
    return unknown(tokens, schema);
  }

  private static Statement unknown(List<String> tokens, String schema) {
    return new Statement(
        Effect.UNKNOWN,
        Stream.concat(Stream.of(schema), names(tokens, 0, schema).stream().map(TableName::schema))
            .distinct()
            .map(named -> new TableName(named, ""))
            .toList());
  }

  private static Statement altered(List<String> tokens, int at, String schema) {
    List<TableName> tables = new ArrayList<>(List.of(name(tokens, at, schema)));
    Effect effect =
        indexOf(tokens.subList(0, at), "IGNORE") < 0 ? Effect.CATALOG : Effect.REWRITTEN;
    int start = at + (isQualified(tokens, at) ? 3 : 1);
    for (int end = start, depth = 0; end <= tokens.size(); end++) {
      String token = end < tokens.size() ? tokens.get(end) : "";
      depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
      if (end == tokens.size() || (depth == 0 && token.equals(","))) {
        List<String> clause = tokens.subList(start, end);
        effect =
            Collections.max(
                List.of(
                    effect,
                    KEEPS_ROWS.matcher(head(clause)).matches()
                        ? Effect.CATALOG
                        : DROPS_INDEX.matcher(head(clause)).matches()
                            ? Effect.INDEX_DROPPED
                            : Effect.REWRITTEN));
        // A new name, or the table that a partition is exchanged with.
        int other = Math.max(startsWith(clause, "RENAME( TO| AS)?"), indexOf(clause, "TABLE") + 1);
        if (other > 0) {
          tables.add(name(clause, other, schema));
        }
        start = end + 1;
      }
    }
    return new Statement(effect, tables);
  }

  private static String head(List<String> tokens) {
    return String.join(" ", tokens.subList(0, Math.min(8, tokens.size())))
        .toUpperCase(Locale.ROOT)
        .replace('\n', '_');
  }

  /** How many tokens the words take; 0 if they are not there. */
  private static int startsWith(List<String> tokens, String words) {
    Matcher found = Pattern.compile("(?:" + words + ")(?= )").matcher(head(tokens) + " ");
    return found.lookingAt() ? found.group().split(" ", -1).length : 0;
  }

  private static int indexOf(List<String> tokens, String word) {
    return IntStream.range(0, tokens.size())
        .filter(i -> tokens.get(i).equalsIgnoreCase(word))
        .findFirst()
        .orElse(-1);
  }

  private static List<TableName> names(List<String> tokens, int from, String schema) {
    List<TableName> names = new ArrayList<>();
    for (int at = from; at < tokens.size(); at += isQualified(tokens, at) ? 3 : 1) {
      names.add(name(tokens, at, schema));
    }
    return names;
  }

  private static boolean isQualified(List<String> tokens, int at) {
    return at + 2 < tokens.size() && tokens.get(at + 1).equals(".");
  }

  private static TableName name(List<String> tokens, int at, String schema) {
    return isQualified(tokens, at)
        ? new TableName(unquoted(tokens.get(at)), unquoted(tokens.get(at + 2)))
        : new TableName(schema, at < tokens.size() ? unquoted(tokens.get(at)) : "");
  }

  private static String unquoted(String token) {
    String quote = token.substring(0, 1);
    return token.length() > 1 && "`\"".contains(quote)
        ? token.substring(1, token.length() - 1).replace(quote + quote, quote)
        : token;
  }
}
