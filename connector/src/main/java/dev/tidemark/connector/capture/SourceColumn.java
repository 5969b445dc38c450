package dev.tidemark.connector.capture;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param sourceType as the source names it
 * @param cast SQL that makes text a value of this column: a suffix on PostgreSQL, and elsewhere an
 *     expression with one parameter
 * @param facts about the type, such as each label of an enum; if one goes, stored values are wrong
 * @param absent the value of rows that are older than the column
 * @param expression how to compute the column, if the log does not carry it
 * @param hindrance why it cannot be computed, with the remedy
 */
public record SourceColumn(
    int id,
    String name,
    TextForm form,
    String sourceType,
    String cast,
    List<String> facts,
    List<String> labels,
    boolean nullable,
    @Nullable String absent,
    @Nullable String expression,
    @Nullable String hindrance) {
  SourceColumn withoutAbsent() {
    return new SourceColumn(
        id, name, form, sourceType, cast, facts, labels, nullable, null, expression, hindrance);
  }
}
