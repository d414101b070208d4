package io.typedcdc.internal.dialect;

import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The part of a {@link Dialect} that finds and describes schemas and tables, and the rights on them. */
public interface CatalogDialect extends NameDialect {
    /** The schema that stands in for {@code dbo}. */
    String defaultSchema(Db db);

    /**
     * Where the connection looks for a table that is named without a schema.
     *
     * @param schemas those that exist, the default one first
     * @param setting what they follow from, which stays the same when one is created
     */
    record SearchPath(List<String> schemas, String setting) {}

    default SearchPath searchPath(Db db) {
        return new SearchPath(List.of(defaultSchema(db)), "");
    }

    /** False where what stands in for a schema is another database, and so another target. */
    default boolean hasSchemas() {
        return true;
    }

    /** The schemas in which the user can see a table of this name. */
    Set<String> schemasWith(Db db, String table);

    /** The tables in all schemas that the user can see and whose name begins as those of typed-cdc do. */
    Set<TableName> ownTables(Db db);

    /**
     * What can be found out about a table at little cost.
     *
     * @param objectId a table keeps its own through a rename, and one made anew has another
     * @param definition changes with its columns, indexes, constraints, triggers and partitions, if {@link #stampsDefinitions}
     */
    record Stamp(long objectId, String definition) {}

    /** Of those tables that exist under just these names. */
    Map<TableName, Stamp> stamps(Db db, List<TableName> tables);

    default boolean stampsDefinitions() {
        return true;
    }

    /** Those of the tables for which the catalog shows all the rights that a replica needs. Others may have them too. */
    default Set<TableName> writable(Db db, List<TableLayout> tables) {
        return Set.of();
    }

    /** Gives tables a number where the database has none that serves. Called outside a transaction. */
    default void assignObjectIds(Db db, List<TableName> tables) {}

    default Optional<CatalogTable> describe(Db db, TableName table) {
        return Optional.ofNullable(describeAll(db, List.of(table)).get(table));
    }

    /** Those of the tables that exist, by the names as they were given. */
    Map<TableName, CatalogTable> describeAll(Db db, List<TableName> tables);

    /** Those of the target's tables that the source database captures, and that are no copies. */
    default List<TableName> sharedWith(Db source, Db target, List<TableName> tables) {
        return List.of();
    }

    void createSchemaIfMissing(Db db, String schema);

    /** The statement that lets a user create tables in a schema. */
    String grantCreate(String schema, String quotedUser);

    /** Lets those who may read or write {@code model} do the same with a table that the connection's user has just created. */
    default void grantLike(Db db, TableName table, TableName model) {}

    /** The name that grants know the connection's user by. */
    String user(Db db);

    default String quotedUser(Db db) {
        return quote(user(db));
    }
}
