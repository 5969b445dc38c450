package dev.tidemark.connector.capture;

import dev.tidemark.schemas.table.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a table that has its own storage and its own changes in the log.
 *
 * @param storage changes when the rows are rewritten or moved
 * @param columnsVersion changes when any column is altered
 * @param membership names the unbroken spell in which the log has carried this segment as part of
 *     this table; null while it does not
 * @param streamed IDs of the columns that changes hold, in their order
 * @param identityRemedy how to make changes hold the whole old row, if the connector cannot
 */
public record Segment(
    long id,
    TableName name,
    long storage,
    long columnsVersion,
    @Nullable String membership,
    List<Integer> streamed,
    @Nullable String identityRemedy) {}
