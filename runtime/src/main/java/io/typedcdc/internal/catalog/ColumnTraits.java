package io.typedcdc.internal.catalog;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a target's column is, beyond the SQL Server type that holds the same values.
 *
 * @param type the name to cast text to, unless the form is plain; for a domain, that of its base type
 * @param labels those of an enum
 * @param looseCollation its collation, if that takes different texts for equal
 * @param attributes its default and the like, where a statement that alters it must repeat them
 */
public record ColumnTraits(
        Form form,
        String type,
        Set<String> labels,
        @Nullable String domain,
        @Nullable String looseCollation,
        String attributes) {
    public ColumnTraits(
            Form form, String type, Set<String> labels, @Nullable String domain, @Nullable String looseCollation) {
        this(form, type, labels, domain, looseCollation, "");
    }

    public static final ColumnTraits NONE = new ColumnTraits(Form.PLAIN, "", Set.of(), null, null);

    /** All but the first are written and read as text. */
    public enum Form {
        PLAIN,
        ENUM,
        JSON,
        JSONB,
        XML,
        CITEXT,
        /** The search path lacks its operators, so that {@code =} compares it otherwise than its indexes do. */
        HIDDEN_CITEXT
    }

    public boolean isPlain() {
        return form == Form.PLAIN;
    }

    /** Whether {@code =} finds a value as its text would. */
    public boolean canBeKey() {
        return form == Form.ENUM ? domain == null : form != Form.JSON && form != Form.JSONB && form != Form.XML;
    }
}
