package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import java.time.LocalDateTime;
import java.util.Optional;

/**
 * One way in which an entity and a database differ. Only the library constructs it, as part of a {@link DriftReport}.
 *
 * @param kind what differs, as a code for programs
 * @param severity whether it must be put right
 * @param entity the name of the entity
 * @param table the source table, or the target table for the {@code TARGET_} kinds
 * @param member the entity's member, or nothing if the finding is about the entity as a whole
 * @param column the column, if the finding is about one
 * @param expected what the entity needs
 * @param actual what the database has
 * @param problem what is wrong, for people
 * @param remedy what to do about it, for people
 * @param ddl the latest statement in {@code cdc.ddl_history} that names the column, which is the likely cause
 */
public record DriftFinding(
        Kind kind,
        Severity severity,
        String entity,
        String table,
        Optional<String> member,
        Optional<String> column,
        String expected,
        String actual,
        String problem,
        String remedy,
        Optional<Ddl> ddl) {
    /** Only the library calls this, since a later version may add components. */
    public DriftFinding {
        required(kind, "kind");
        required(severity, "severity");
        required(entity, "entity");
        required(table, "table");
        required(member, "member");
        required(column, "column");
        required(expected, "expected");
        required(actual, "actual");
        required(problem, "problem");
        required(remedy, "remedy");
        required(ddl, "ddl");
    }

    /** What differs. The names are stable codes. */
    public enum Kind {
        /** CDC is not enabled for the database. */
        CDC_OFF,
        /** The source table does not exist, or the login may not see it. */
        TABLE_MISSING,
        /** The table has no capture instance for the entity. */
        INSTANCE_MISSING,
        /** The capture instance captures another table. */
        INSTANCE_CONFLICT,
        /** The capture instance is not gated by the role that the entity names. */
        ROLE_DIFFERS,
        /** The table has a column that the capture instance lacks. */
        COLUMN_NOT_CAPTURED,
        /** A mapped or captured column is not in the table. */
        COLUMN_DROPPED,
        /** A column was dropped and added again, so that CDC records NULL for it. */
        COLUMN_READDED,
        /** A column has a type of another kind than the member maps. */
        TYPE_CHANGED,
        /** A column holds values that the declared type does not. */
        TYPE_WIDENED,
        /** A column is smaller than the declared type. */
        TYPE_NARROWED,
        /** A column has a type that this library cannot read. */
        TYPE_UNSUPPORTED,
        /** A column allows NULL and its member does not. */
        NULLABILITY_CHANGED,
        /** The entity's key does not identify the table's rows. */
        KEY_CHANGED,
        /** A mapped column is computed. */
        COMPUTED_COLUMN,
        /** A mapped column has a dynamic data mask. */
        MASKED_COLUMN,
        /** A mapped column's code page is not the database's. */
        FOREIGN_COLLATION,
        /** The capture instance does not support net changes. */
        NET_CHANGES_MISSING,
        /** The capture instance nets changes by another key than the entity's. */
        NET_KEY_DIFFERS,
        /** A wrapper function is not installed. */
        WRAPPER_MISSING,
        /** A wrapper function is not the one that the entity generates. */
        WRAPPER_STALE,
        /** The target table does not exist. */
        TARGET_TABLE_MISSING,
        /** The target table lacks a column. */
        TARGET_COLUMN_MISSING,
        /** A target column takes none of the source's values. */
        TARGET_COLUMN_UNSUITABLE,
        /** A target column takes only some of the source's values. */
        TARGET_COLUMN_TOO_NARROW,
        /** The target does not keep the source's keys unique and apart. */
        TARGET_KEY_UNSUITABLE,
        /** The entity's capture instance lacks a mapped column, and the table's other instance has them all. */
        COLUMN_CAPTURED_ELSEWHERE,
        /** The capture instance exists, but its table is not tracked, so that nothing is captured. */
        INSTANCE_HALF_ENABLED,
        /** The change table lacks {@code __$command_id}, or an index that is ordered by it. */
        INSTANCE_OUTDATED,
        /** The server's edition, version or service tier has no CDC. */
        SERVER_UNSUITABLE,
        /** The capture job has recorded nothing for longer than an idle one would. */
        CAPTURE_STOPPED,
        /** The cleanup job keeps changes for less than a day. */
        RETENTION_SHORT,
        /** {@code max text repl size} limits what the application can write to a captured column. */
        SIZE_LIMITED,
        /** A security policy hides some of the table's rows from this login. */
        ROWS_HIDDEN,
        /** This login, or a role of the grants script, may not read the changes. */
        GRANT_MISSING,
        /** Partitions of the table may be switched, which moves rows without a captured change. */
        PARTITION_SWITCH_ALLOWED,
        /** The entity forbids switching partitions, and its capture instance allows it. */
        PARTITION_SWITCH_DIFFERS
    }

    /** How much a finding matters. */
    public enum Severity {
        /** Data would be wrong or lost, or a sync would fail. */
        BREAKING,
        /** A sync can run, but somebody should look at it. */
        WARNING
    }

    /**
     * A schema change that CDC has recorded for the table. Only the library constructs it.
     *
     * @param command the text of the statement
     * @param time when it ran, on the server's clock. It is empty if the finding comes from a schema snapshot
     */
    public record Ddl(String command, Optional<LocalDateTime> time) {
        /** Only the library calls this, since a later version may add components. */
        public Ddl {
            required(command, "command");
            required(time, "time");
        }

        @Override
        public String toString() {
            return command + time.map(when -> " (" + when + ")").orElse("");
        }
    }

    /** Returns whether data would be wrong or lost, or a sync would fail. */
    public boolean isBreaking() {
        return severity == Severity.BREAKING;
    }

    /** Returns the problem, its cause where that is known, and the remedy, as one text. */
    public String message() {
        return problem + ddl.map(entry -> " Changed by: " + entry + ".").orElse("") + " " + remedy;
    }

    /** Returns the whole finding on several lines, for people. */
    @Override
    public String toString() {
        return severity + " " + kind + " " + entity
                + member.map(name -> "." + name).orElse("")
                + "\n  " + problem
                + "\n  expected: " + expected
                + "\n  actual:   " + actual
                + ddl.map(entry -> "\n  ddl:      " + entry).orElse("")
                + "\n  remedy:   " + remedy;
    }
}
