package io.typedcdc.processor.read;

import io.typedcdc.CdcNaming;
import io.typedcdc.internal.model.Naming;
import java.util.Locale;

/** The kinds of compile error. A message starts with its kind's tag, which stays the same when the wording changes. */
public enum Mistake {
    ENTITY_KIND,
    MISPLACED_ANNOTATION,
    UNRESOLVED_TYPE,
    INACCESSIBLE,
    NO_COLUMNS,
    TOO_MANY_COLUMNS,
    HIDDEN_FIELD,
    INVALID_NAME,
    DUPLICATE_COLUMN,
    UNSUPPORTED_TYPE,
    MISSING_SQL_TYPE,
    INVALID_SQL_TYPE,
    TYPE_MISMATCH,
    CONVERTER,
    EMBEDDED,
    KEY,
    NO_CONSTRUCTOR,
    NO_SETTER,
    NO_GETTER,
    CAPTURE,
    NO_NET_CHANGES,
    UNSUPPORTED_JPA,
    /** Not an error: it tells of something that is left out. */
    NOTE,
    SETTING,
    DUPLICATE_WRAPPER,
    INSTANCE_CONFLICT,
    DRIFT,
    SNAPSHOT,
    VERSION,
    OUTPUT,
    INTERNAL;

    /** Such as {@code [CdcNoSetter]}. */
    public String tag() {
        return "[Cdc" + Naming.apply(CdcNaming.PASCAL_CASE, name().toLowerCase(Locale.ROOT)) + "]";
    }
}
