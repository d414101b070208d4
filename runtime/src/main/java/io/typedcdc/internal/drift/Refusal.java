package io.typedcdc.internal.drift;

import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.DriftFinding;
import io.typedcdc.DriftFinding.Kind;
import io.typedcdc.internal.catalog.TypeCoverage;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import java.util.List;

/** Turns findings into the error with which a sync or a reader refuses to start. */
public final class Refusal {
    private Refusal() {}

    /** Throws if the entity's rows cannot be read. */
    public static void ofSource(TableSpec spec, List<DriftFinding> findings) {
        List<DriftFinding> refused = findings.stream().filter(Refusal::refuses).toList();
        List<DriftFinding> mismatches = refused.stream()
                .filter(finding -> finding.kind() != Kind.TABLE_MISSING && !awaitsInstall(finding))
                .toList();
        raise(Code.SCHEMA_MISMATCH, spec.entity() + " does not match " + spec.table(), mismatches);
        if (!refused.isEmpty()) {
            throw new CdcException(Code.NOT_INSTALLED, refused.get(0).message());
        }
    }

    /** As {@link #ofSource}, for a wrapper's rows. It has the declared types, and would cut or round a wider value. */
    public static void ofWrappers(TableSpec spec, List<DriftFinding> findings) {
        ofSource(spec, findings);
        raise(
                Code.SCHEMA_MISMATCH,
                spec.entity() + " does not match " + spec.table(),
                findings.stream()
                        .filter(it -> it.kind() == Kind.TYPE_WIDENED || it.kind() == Kind.TYPE_CHANGED)
                        .toList());
    }

    /** Throws if installing would not make the entity's rows readable, through its wrappers too. */
    public static void ofInstall(TableSpec spec, List<DriftFinding> findings) {
        ofWrappers(
                spec,
                findings.stream().filter(finding -> !awaitsInstall(finding)).toList());
        raise(
                Code.SCHEMA_MISMATCH,
                "The wrappers of " + spec.entity() + " would not work",
                findings.stream()
                        .filter(finding -> finding.kind() == Kind.COLUMN_CAPTURED_ELSEWHERE)
                        .toList());
    }

    /** Throws if the target table cannot be written. */
    public static void ofTarget(TableName target, TableName source, List<DriftFinding> findings) {
        raise(
                Code.TARGET_UNSUITABLE,
                "Target table " + target + " cannot take the rows of " + source,
                findings.stream().filter(Refusal::refuses).toList());
    }

    /**
     * A sync uses neither wrappers nor the server's net changes. What only some values break it checks value by value,
     * and stops before it writes the first that does not fit.
     */
    private static boolean refuses(DriftFinding finding) {
        return switch (finding.kind()) {
            case WRAPPER_STALE,
                    COLUMN_CAPTURED_ELSEWHERE,
                    NET_KEY_DIFFERS,
                    NULLABILITY_CHANGED,
                    TARGET_COLUMN_TOO_NARROW -> false;
            case TYPE_WIDENED, TYPE_CHANGED ->
                !TypeCoverage.areReadAlike(SqlType.parse(finding.expected()), SqlType.parse(finding.actual()));
            default -> finding.isBreaking();
        };
    }

    /** Whether the install script creates what is missing. */
    public static boolean awaitsInstall(DriftFinding finding) {
        return finding.kind() == Kind.CDC_OFF || finding.kind() == Kind.INSTANCE_MISSING;
    }

    static void raise(Code code, String heading, List<DriftFinding> findings) {
        if (!findings.isEmpty()) {
            throw new CdcException(
                    code,
                    findings.stream().map(DriftFinding::message).collect(joining("\n  - ", heading + ":\n  - ", "")));
        }
    }
}
