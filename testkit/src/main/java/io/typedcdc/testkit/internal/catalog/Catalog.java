package io.typedcdc.testkit.internal.catalog;

import static java.util.Objects.requireNonNull;

import io.typedcdc.testkit.internal.ServerClock;
import io.typedcdc.testkit.internal.SqlError;
import io.typedcdc.testkit.internal.syntax.Name;
import io.typedcdc.testkit.internal.types.Collations;
import io.typedcdc.testkit.internal.types.Temporals;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The schemas and objects of one database. Anyone may read it; changes are made under the database's lock. */
public final class Catalog {

    public static final int DATABASE_ID = 5;
    public static final String SYSTEM_SCHEMA = "sys";
    public static final String CDC_SCHEMA = "cdc";

    private final Map<String, Integer> schemas = new ConcurrentSkipListMap<>(Collations.NAMES);
    private final Map<Integer, SchemaObject> byId = new ConcurrentSkipListMap<>();
    private final Map<Name, SchemaObject> byName =
            new ConcurrentSkipListMap<>(Comparator.comparing(Name::object, Collations.NAMES)
                    .thenComparing(Name::schemaOrDefault, Collations.NAMES));
    /** Stored checkpoints hold object ids, so a script must go on getting the same ones. */
    private final AtomicInteger lastObjectId = new AtomicInteger(1018);

    private final AtomicInteger lastSystemViewId = new AtomicInteger(-100);
    private final AtomicInteger lastSchemaId = new AtomicInteger(4);
    private final AtomicLong version = new AtomicLong();
    private final TypeCatalog types = new TypeCatalog();
    private final Principals principals = new Principals();

    private final Map<Integer, LocalDateTime> createDates = new ConcurrentHashMap<>();
    private final Map<Integer, LocalDateTime> modifyDates = new ConcurrentHashMap<>();
    private final Set<Integer> historyIds = ConcurrentHashMap.newKeySet();
    private final Storage storage = new Storage(this);
    private final String databaseName;
    private final ServerClock clock;
    private volatile String collation = Collations.DEFAULT;

    public Catalog(String databaseName, ServerClock clock) {
        this.databaseName = databaseName;
        this.clock = clock;
        schemas.putAll(Map.of(Name.DEFAULT_SCHEMA, 1, "guest", 2, "INFORMATION_SCHEMA", 3, SYSTEM_SCHEMA, 4));
    }

    public String databaseName() {
        return databaseName;
    }

    public String collation() {
        return collation;
    }

    /** Columns without a collation of their own follow the database's, so it cannot change once there are any. */
    public void setCollation(String name) {
        Collations.resolve(name);
        if (objects().findAny().isPresent() || Collations.codePage(name) != Collations.codePage(Collations.DEFAULT)) {
            throw SqlError.unsupported(
                    "ALTER DATABASE ... COLLATE once there are objects, or to a code page other than 1252");
        }
        collation = name;
        Collations.useDatabase(name);
        invalidate();
    }

    public Storage storage() {
        return storage;
    }

    /** Changes with every object, so that a translation can tell that it is out of date. */
    public long version() {
        return version.get();
    }

    /** For a change in what names mean that is not a change to an object. */
    public void invalidate() {
        version.incrementAndGet();
    }

    public int nextId() {
        int id = lastObjectId.incrementAndGet();
        createDates.put(id, Temporals.toDatetime(clock.now()));
        return id;
    }

    LocalDateTime createDate(int id) {
        return requireNonNull(createDates.get(id));
    }

    LocalDateTime modifyDate(int id) {
        return modifyDates.getOrDefault(id, createDate(id));
    }

    public TypeCatalog types() {
        return types;
    }

    public Principals principals() {
        return principals;
    }

    public Map<String, Integer> schemas() {
        return Collections.unmodifiableMap(schemas);
    }

    int schemaId(Name name) {
        return schemas.getOrDefault(name.schemaOrDefault(), 0);
    }

    public void addSchema(String name) {
        if (schemas.putIfAbsent(name, lastSchemaId.incrementAndGet()) != null) {
            throw alreadyExists(name);
        }
    }

    public void removeSchema(String name) {
        for (SchemaObject object : byName.values()) {
            if (Collations.sameName(object.name().schemaOrDefault(), name)) {
                throw new SqlError(
                        3729,
                        "Cannot drop schema '" + name + "' because it is being referenced by object '"
                                + object.name().object() + "'.");
            }
        }
        schemas.remove(name);
    }

    /** The name with its schema spelt as it was created. */
    public Name qualify(Name name) {
        return schemas.keySet().stream()
                .filter(schema -> Collations.sameName(schema, name.schemaOrDefault())
                        && !schema.equals(SYSTEM_SCHEMA)
                        && isLocal(name))
                .map(schema -> new Name(schema, name.object()))
                .findFirst()
                .orElseThrow(() -> new SqlError(
                        2760,
                        "The specified schema name \"" + name.schemaOrDefault()
                                + "\" either does not exist or you do not have permission to use it."));
    }

    /** Qualifies the name of a new object, which must be free. */
    public Name claim(Name name) {
        Name qualified = qualify(name);
        if (findEntry(qualified).isPresent()) {
            throw alreadyExists(name.object());
        }
        return qualified;
    }

    public Optional<SchemaObject> find(Name name) {
        return isLocal(name) ? Optional.ofNullable(byName.get(name)) : Optional.empty();
    }

    public Optional<SchemaObject> find(int id) {
        return Optional.ofNullable(byId.get(id));
    }

    public Optional<Table> findTable(Name name) {
        return find(name).filter(Table.class::isInstance).map(Table.class::cast);
    }

    public Optional<Table> findTable(int id) {
        return byId.get(id) instanceof Table table ? Optional.of(table) : Optional.empty();
    }

    /** Every object but temporary tables and the views in {@code sys}, in order of creation. */
    public Stream<SchemaObject> objects() {
        return byId.values().stream()
                .filter(object -> !object.name().isTemporary()
                        && !SYSTEM_SCHEMA.equals(object.name().schema()));
    }

    public Stream<Table> tables() {
        return objects().filter(Table.class::isInstance).map(Table.class::cast);
    }

    /** The rows of {@code sys.objects}: the objects and their constraints. */
    public Stream<Entry> entries() {
        return objects().flatMap(object -> Stream.concat(Stream.of(Entry.of(object)), constraintEntries(object)));
    }

    public Optional<Entry> findEntry(Name name) {
        return find(name)
                .map(Entry::of)
                .or(() -> entries()
                        .filter(entry -> isLocal(name)
                                && Collations.sameName(entry.name().object(), name.object())
                                && Collations.sameName(entry.name().schemaOrDefault(), name.schemaOrDefault()))
                        .findFirst());
    }

    public Optional<Entry> findEntry(long id) {
        return Optional.ofNullable(byId.get((int) id))
                .map(Entry::of)
                .or(() -> entries().filter(entry -> entry.id() == id).findFirst());
    }

    private static Stream<Entry> constraintEntries(SchemaObject object) {
        List<Constraint> constraints = object instanceof Table table ? table.constraints() : List.of();
        return constraints.stream()
                .flatMap(constraint -> constraint.objectType().stream()
                        .map(type -> new Entry(
                                constraint.id(),
                                new Name(object.name().schemaOrDefault(), constraint.name()),
                                type,
                                object.id())));
    }

    public Optional<Table> historyOf(Table table) {
        return findTable(table.historyId());
    }

    /** As in {@code sys.tables}: 2 for a system-versioned table, 1 for its history and 0 for any other. */
    public int temporalType(int tableId) {
        if (findTable(tableId).flatMap(this::historyOf).isPresent()) {
            return 2;
        }
        return historyIds.contains(tableId) ? 1 : 0;
    }

    /** The foreign keys of other tables that refer to this one. */
    public List<Constraint.ForeignKey> referencesTo(Table parent) {
        return tables().filter(table -> table.id() != parent.id())
                .flatMap(table -> table.constraints(Constraint.ForeignKey.class).stream())
                .filter(key -> key.parentId() == parent.id())
                .toList();
    }

    /** Adds the object, or replaces the one with its id. A temporary table is found only through its session. */
    public void put(SchemaObject object) {
        SchemaObject previous = byId.put(object.id(), object);
        if (previous instanceof Table table) {
            // It moves even if the clock stands still.
            LocalDateTime next = modifyDate(table.id()).plusNanos(10_000_000);
            LocalDateTime now = Temporals.toDatetime(clock.now());
            modifyDates.put(table.id(), now.isAfter(next) ? now : next);
            historyIds.remove(table.historyId());
        }
        if (object instanceof Table table) {
            historyIds.add(table.historyId());
        }
        if (!object.name().isTemporary()) {
            byName.put(object.name(), object);
            if (previous != null) {
                byName.computeIfPresent(
                        previous.name(), (name, current) -> current.name().equals(object.name()) ? current : null);
            }
        }
        version.incrementAndGet();
    }

    public void remove(SchemaObject object) {
        byId.remove(object.id());
        byName.remove(object.name());
        principals.revokeAllOn(object.id());
        version.incrementAndGet();
    }

    /** Adds a view whose columns are given in T-SQL. */
    public void define(Name name, String columns, Supplier<List<Object[]>> rows) {
        boolean system = SYSTEM_SCHEMA.equals(name.schema());
        int id = system ? lastSystemViewId.decrementAndGet() : nextId();
        put(new View(
                id, name, system ? ObjectType.VIEW : ObjectType.USER_TABLE, TypeCatalog.systemColumns(columns), rows));
    }

    public void defineSystemView(String name, String columns, Supplier<Stream<Object[]>> rows) {
        define(new Name(SYSTEM_SCHEMA, name), columns, () -> rows.get().toList());
    }

    /** The table, temporary or not, that has the constraint. */
    public Optional<Table> findOwner(int constraintId) {
        return byId.values().stream()
                .filter(Table.class::isInstance)
                .map(Table.class::cast)
                .filter(table -> table.constraints().stream().anyMatch(each -> each.id() == constraintId))
                .findFirst();
    }

    public static SqlError alreadyExists(String name) {
        return new SqlError(2714, "There is already an object named '" + name + "' in the database.");
    }

    private boolean isLocal(Name name) {
        return name.database() == null || Collations.sameName(name.database(), databaseName);
    }

    /** A row of {@code sys.objects}. */
    public record Entry(int id, Name name, ObjectType type, int parentId) {
        public static Entry of(SchemaObject object) {
            return new Entry(object.id(), object.name(), object.type(), 0);
        }
    }
}
