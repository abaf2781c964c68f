package io.cdpmux.table;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an upstream says of a target.
 *
 * @param subtype set on a page that is not its tab's current one, such as a prerendered page
 * @param fields every field as it came, in order, so that unknown ones pass through; opaque to the table
 */
public record TargetInfo(
        TargetId id,
        String type,
        @Nullable String subtype,
        String url,
        String title,
        @Nullable ContextId context,
        @Nullable TargetId parent,
        @Nullable TargetId opener,
        Map<String, ?> fields) {

    TargetInfo showing(TargetInfo page) {
        return new TargetInfo(id, type, subtype, page.url, page.title, context, parent, opener, fields);
    }
}
