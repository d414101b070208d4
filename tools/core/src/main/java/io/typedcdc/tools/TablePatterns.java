package io.typedcdc.tools;

import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.engine.DestinationState;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.TableList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The tables that some patterns name, less those that others exclude. */
public record TablePatterns(List<String> included, List<String> excluded) {
    public static final TablePatterns NONE = new TablePatterns(List.of(), List.of());

    private static final String OWN_PREFIX = "typed_cdc_";
    /** A batch job's, and that of SQL Server Management Studio's diagrams. */
    private static final Set<String> TOOLS_TABLES = Set.of("cdc_states", "sysdiagrams");

    /** As {@link #among(Db, List, Set)}, where no table has been taken before. */
    List<TableName> among(Db db, List<TableList.Table> listed) {
        return among(db, listed, Set.of());
    }

    /**
     * Refuses a pattern that matches nothing.
     *
     * @param known tables that are replicated already. A misspelt exclusion can do no harm while there are no others
     */
    List<TableName> among(Db db, List<TableList.Table> listed, Set<TableName> known) {
        List<TableName> all = listed.stream().map(TableList.Table::name).toList();
        List<NamePattern> patterns =
                included.stream().map(NamePattern::ofTables).toList();
        List<TableName> usersOwn = patterns.stream().anyMatch(NamePattern::isWild) ? usersOwn(db, listed) : all;
        Set<TableName> chosen = new LinkedHashSet<>();
        for (NamePattern pattern : patterns) {
            List<TableName> found = pattern.among(pattern.isWild() ? usersOwn : all);
            if (found.isEmpty()) {
                throw noMatch(pattern, all);
            }
            chosen.addAll(found);
        }
        List<NamePattern> exclusions =
                excluded.stream().map(NamePattern::ofTables).toList();
        exclusions.forEach(pattern -> pattern.among(all).forEach(chosen::remove));
        if (patterns.isEmpty() && !exclusions.isEmpty()) {
            throw new CdcException(Code.INVALID_ARGUMENT, "--exclude needs --table, whose tables it takes from.");
        }
        if (!known.containsAll(chosen)) {
            idleExclusions(listed).findFirst().ifPresent(text -> {
                throw new CdcException(Code.INVALID_ARGUMENT, idle(text));
            });
        }
        if (chosen.isEmpty() && !patterns.isEmpty()) {
            throw new CdcException(Code.INVALID_ARGUMENT, "Every table that the patterns match is excluded.");
        }
        return List.copyOf(chosen);
    }

    Stream<String> idleExclusions(List<TableList.Table> listed) {
        return excluded.stream()
                .filter(text ->
                        listed.stream().map(TableList.Table::name).noneMatch(NamePattern.ofTables(text)::matches));
    }

    static String idle(String exclusion) {
        return "The exclusion '" + exclusion + "' matches no table. Correct it, or remove it.";
    }

    /** Whether the table is selected only because it has appeared beside known ones, under a pattern with a wildcard. */
    boolean isNewcomer(TableName table, Set<TableName> known) {
        return !known.contains(table)
                && included.stream()
                        .map(NamePattern::ofTables)
                        .filter(pattern -> pattern.matches(table))
                        .allMatch(pattern -> pattern.isWild() && known.stream().anyMatch(pattern::matches));
    }

    /** Without typed-cdc's own tables, and the replicas that its syncs keep of this same database's tables. */
    private static List<TableName> usersOwn(Db db, List<TableList.Table> listed) {
        Set<TableName> replicas = new HashSet<>();
        if (listed.stream().anyMatch(table -> table.name().name().startsWith(OWN_PREFIX))) {
            Replicas.syncsIn(db).values().stream()
                    .flatMap(checkpoint -> checkpoint.states().values().stream())
                    .map(DestinationState::identity)
                    .filter(it -> listed.contains(
                            new TableList.Table(it.source().name(), it.source().objectId(), true)))
                    .forEach(it -> Optional.ofNullable(it.target())
                            .map(Identity.Table::name)
                            .filter(name -> !name.equals(it.source().name()))
                            .ifPresent(replicas::add));
        }
        return listed.stream()
                .map(TableList.Table::name)
                .filter(table -> !table.name().startsWith(OWN_PREFIX)
                        && !TOOLS_TABLES.contains(table.name())
                        && !replicas.contains(table))
                .toList();
    }

    private static CdcException noMatch(NamePattern pattern, List<TableName> all) {
        List<NamePattern.Part> parts = pattern.parts();
        TableName name = new TableName(parts.get(0).text(), parts.get(1).text());
        String schemas =
                all.stream().map(TableName::schema).distinct().limit(20).collect(joining(", "));
        return new CdcException(
                Code.NOT_INSTALLED,
                "The source has no table " + name + " that this login may see. "
                        + (all.isEmpty() ? "It sees none at all." : "It sees tables in these schemas: " + schemas + ".")
                        + " Check the database in the URL and the name, or run: GRANT SELECT ON "
                        + (pattern.isWild() ? "SCHEMA::<schema>" : name.quoted()) + " TO <user>;");
    }
}
