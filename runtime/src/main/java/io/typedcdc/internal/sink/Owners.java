package io.typedcdc.internal.sink;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.Names;
import io.typedcdc.internal.apply.Scope;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.engine.Remedies;
import io.typedcdc.internal.engine.TryAgain;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.model.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** Says who writes each target table, so that nobody deletes or replaces another's rows. */
public final class Owners {
    private static final String OF_SYNCS = "typed_cdc_owners";

    /** Apart from the syncs', since jobs often run as another user. */
    private static final String OF_JOBS = "typed_cdc_staging_owners";

    /** The scope of an owner that has all of a table's rows. */
    static final String WHOLE_TABLE = "";

    private record Claim(TableName table, String scope, Owner owner) {
        /** A database may compare scopes in any case. */
        boolean overlaps(Claim other) {
            return scope.equals(WHOLE_TABLE) || other.scope.equals(WHOLE_TABLE) || scope.equalsIgnoreCase(other.scope);
        }

        List<Object> key() {
            return List.of(table.schema(), table.name(), scope);
        }
    }

    private final Target target;
    private final TableName name;
    private final String beside;
    private final OwnTable table;

    private Owners(Target target, TableName beside, String name) {
        this.target = target;
        this.name = new TableName(beside.schema(), name);
        this.beside = beside.name();
        this.table = tableAt(this.name);
    }

    static Owners ofSyncs(Target target) {
        return new Owners(target, new TableName(target.defaultSchema(), CheckpointRow.TABLE), OF_SYNCS);
    }

    public static Owners ofJobs(Target target, TableName states) {
        return new Owners(target, states, OF_JOBS);
    }

    /** The staging tables in all schemas. */
    public static Map<TableName, Owner> ofStagingTables(Target target) {
        Map<TableName, Owner> all = new HashMap<>();
        for (String schema : target.dialect().schemasWith(target.db(), OF_JOBS)) {
            Owners owners = ofJobs(target, new TableName(schema, OF_JOBS));
            read(owners.table).forEach(claim -> all.put(claim.table(), claim.owner()));
        }
        return all;
    }

    public void createIfMissing() {
        table.createIfMissing(beside);
    }

    /**
     * Takes tables for an owner, or refuses if another has one. Called outside a transaction.
     *
     * @param inherited those that it wrote before owners were recorded; the first to record one has it
     */
    public void claim(Owner owner, Collection<TableName> tables, Set<TableName> inherited) {
        claim(owner, tables, it -> WHOLE_TABLE, inherited);
    }

    /** Takes a part of each table, and gives up any other part of it. */
    void claim(
            Owner owner, Collection<TableName> tables, Function<TableName, String> scopes, Set<TableName> inherited) {
        List<Claim> wanted = tables.stream()
                .distinct()
                .map(it -> new Claim(it, scopes.apply(it), owner))
                .toList();
        List<Claim> recorded = read(table);
        requireFree(wanted, recorded, other -> !other.equals(owner), name);
        Map<TableName, List<Claim>> own =
                byTable(recorded.stream().filter(it -> it.owner().equals(owner)).toList());
        List<Claim> unclaimed = wanted.stream()
                .filter(it -> own.getOrDefault(it.table(), List.of()).stream()
                        .noneMatch(had -> had.scope().equals(it.scope())))
                .toList();
        if (unclaimed.isEmpty()) {
            return;
        }
        if (owner.isSync()) {
            requireFree(
                    unclaimed.stream()
                            .filter(it -> !inherited.contains(it.table()))
                            .toList(),
                    ofFormatOneSyncs(),
                    other -> !other.equals(owner),
                    name);
        }
        for (String records : List.of(OF_SYNCS, OF_JOBS)) {
            target.dialect().schemasWith(target.db(), records).stream()
                    .map(schema -> new TableName(schema, records))
                    .filter(elsewhere -> !elsewhere.equals(name))
                    .forEach(elsewhere -> requireFreeIn(elsewhere, unclaimed));
        }
        delete(unclaimed.stream()
                .flatMap(it -> own.getOrDefault(it.table(), List.of()).stream())
                .toList());
        record(unclaimed, owner);
    }

    private void record(List<Claim> claims, Owner owner) {
        try {
            table.insert(claims.stream()
                    .map(it -> List.<Object>of(
                            it.table().schema(),
                            it.table().name(),
                            it.scope(),
                            owner.kind(),
                            owner.name(),
                            owner.source()))
                    .toList());
        } catch (DatabaseException e) {
            throw e.isConstraintViolation()
                    ? new TryAgain(
                            Code.TARGET_UNSUITABLE,
                            "Another sync or job has just taken one of the tables "
                                    + claims.stream().map(Claim::table).toList() + ". Run again to see which.",
                            e)
                    : e;
        }
    }

    /** The tables that somebody has, or has a part of. */
    Set<TableName> taken() {
        return byTable(read(table)).keySet();
    }

    List<TableName> tablesOf(Owner owner) {
        return read(table).stream()
                .filter(claim -> claim.owner().equals(owner))
                .map(Claim::table)
                .toList();
    }

    void release(Owner owner, List<TableName> tables) {
        delete(read(table).stream()
                .filter(claim -> claim.owner().equals(owner) && tables.contains(claim.table()))
                .toList());
    }

    private void delete(List<Claim> claims) {
        table.delete(claims.stream().map(Claim::key).toList());
    }

    /** Connections with another default schema keep their records there, and can write the same tables. */
    private void requireFreeIn(TableName elsewhere, List<Claim> wanted) {
        try {
            OwnTable checkpoints = CheckpointRow.tableIn(target, elsewhere.schema());
            requireFree(
                    wanted,
                    read(tableAt(elsewhere)),
                    // A sync that never began may be this one, whose default schema has changed since.
                    other -> !other.isSync()
                            || CheckpointRow.find(checkpoints, other.name()).isPresent(),
                    elsewhere);
        } catch (DatabaseException e) {
            if (e.code() != Code.ACCESS_DENIED && e.code() != Code.NOT_INSTALLED) {
                throw e;
            }
        }
    }

    private List<Claim> ofFormatOneSyncs() {
        List<Claim> claims = new ArrayList<>();
        OwnTable checkpoints = CheckpointRow.tableIn(target, name.schema());
        for (CheckpointRow row : checkpoints.select(Map.of("format_version", 1), CheckpointRow::read)) {
            FormatOne.replicas(row.state())
                    .forEach(replica -> claims.add(new Claim(replica, WHOLE_TABLE, Owner.sync(row.name()))));
        }
        return claims;
    }

    private void requireFree(List<Claim> wanted, List<Claim> claims, Predicate<Owner> objects, TableName recordedIn) {
        Map<TableName, List<Claim>> recorded = byTable(claims);
        Function<Claim, Optional<Claim>> rival = own -> recorded.getOrDefault(own.table(), List.of()).stream()
                .filter(other -> other.overlaps(own) && objects.test(other.owner()))
                .findFirst();
        for (Claim own : wanted) {
            rival.apply(own).ifPresent(other -> {
                List<TableName> all = wanted.stream()
                        .filter(it -> rival.apply(it).map(Claim::owner).equals(Optional.of(other.owner())))
                        .map(Claim::table)
                        .toList();
                throw new CdcException(
                        Code.TARGET_UNSUITABLE,
                        (other.scope().equals(WHOLE_TABLE)
                                        ? "Target table "
                                        : "Scope " + other.scope() + " of target table ")
                                + own.table() + " belongs to " + other.owner()
                                + (isHere(recordedIn) ? "" : " of schema " + recordedIn.schema())
                                + ", and a second writer would delete or replace its rows. "
                                + (other.scope().equals(WHOLE_TABLE)
                                        ? "Write to another table: name one with Replica.into, or stage from a job with another name."
                                        : "Give each sync a scope of its own, with Replica.scope.")
                                + " If that " + other.owner().kind() + " no longer writes the table, "
                                + releaseOf(other.owner(), all, recordedIn));
            });
        }
    }

    private boolean isHere(TableName records) {
        return records.schema().equals(name.schema());
    }

    private String releaseOf(Owner owner, List<TableName> tables, TableName recordedIn) {
        if (owner.isSync()) {
            return "call "
                    + Remedies.forget(
                            owner.name(), tables.stream().map(Identity::labelOf).toList())
                    + (isHere(recordedIn) ? "." : " with that sync's target.");
        }
        Dialect dialect = target.dialect();
        return "run: DELETE FROM " + dialect.quote(recordedIn) + " WHERE " + dialect.quote("owner_name") + " = "
                + dialect.literal(owner.name()) + " AND " + dialect.quote("owner_source") + " = "
                + dialect.literal(owner.source()) + ";";
    }

    /** A table is claimed before it is created, and the catalog may then spell it in another case. */
    private Map<TableName, List<Claim>> byTable(List<Claim> claims) {
        Map<TableName, List<Claim>> byTable = new TreeMap<>(
                Comparator.comparing(TableName::quoted, target.dialect().nameOrder()));
        claims.forEach(claim ->
                byTable.computeIfAbsent(claim.table(), it -> new ArrayList<>()).add(claim));
        return byTable;
    }

    private static List<Claim> read(OwnTable records) {
        return records.select(
                Map.of(),
                row -> new Claim(
                        new TableName(row.getString(1), row.getString(2)),
                        row.getString(3),
                        new Owner(row.getString(4), row.getString(5), row.getString(6))));
    }

    private OwnTable tableAt(TableName records) {
        return new OwnTable(
                target,
                records,
                3,
                "table_schema nvarchar(128)",
                "table_name nvarchar(256)",
                "scope nvarchar(" + Scope.LONGEST + ")",
                "owner_kind nvarchar(8)",
                "owner_name nvarchar(" + Names.LONGEST + ")",
                "owner_source nvarchar(600)");
    }
}
