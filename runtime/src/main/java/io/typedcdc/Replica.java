package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.apply.Mask;
import io.typedcdc.internal.apply.ReplicaSpec;
import io.typedcdc.internal.apply.Scope;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.SqlType;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Describes a target table that a sync keeps in step with the source table of entity {@code E}. By default it is a
 * <em>mirror</em>, which has the rows that the source has now. The modes {@link #softDelete()}, {@link #keepHistory()}
 * and {@link #changeLog()} keep more, and a replica can have one of them.
 *
 * <pre>{@code
 * Replica<Customer, CustomerCdc.Key> history = Replica.of(CustomerCdc.TABLE)
 *         .into("dim_customer")
 *         .column(CustomerCdc.Columns.NAME, "customer_name")
 *         .keepHistory();
 *
 * CdcSync sync = CdcSync.builder("warehouse").source(source).target(target).replicate(history).build();
 * }</pre>
 *
 * <p>A replica is immutable and thread-safe: each method returns a changed copy. The functions that you give it must be
 * thread-safe too, since {@link CdcSync#verify()} calls them while the sync runs.
 */
public final class Replica<E, K> {
    private static final int SHORTEST_SECRET = 16;

    private final ReplicaSpec<E, K> spec;

    private Replica(ReplicaSpec<E, K> spec) {
        this.spec = spec;
    }

    /**
     * Describes a mirror with the source's table and column names. The target's default schema takes the place of
     * {@code dbo}.
     */
    public static <E, K> Replica<E, K> of(CdcTable<E, K> table) {
        return new Replica<>(ReplicaSpec.of(required(table, "table")));
    }

    /** Returns the source table. */
    public CdcTable<E, K> table() {
        return spec.source();
    }

    /** Writes to a table of another name, given unquoted and without a schema. The schema stays as it was. */
    public Replica<E, K> into(String table) {
        return new Replica<>(spec.into(spec.schema(), required(table, "table")));
    }

    /** Writes to a table of another schema and name, both given unquoted. */
    public Replica<E, K> into(String schema, String table) {
        return new Replica<>(spec.into(required(schema, "schema"), required(table, "table")));
    }

    /** Writes a column under another name. */
    public Replica<E, K> column(TableColumn<E, ?> column, String targetName) {
        Map<String, String> renames = new HashMap<>(spec.renames());
        renames.put(required(column, "column").name(), required(targetName, "targetName"));
        return checked(spec.withRenames(Map.copyOf(renames)));
    }

    /**
     * Converts the schema, table and column names by a rule. Names given to {@link #into} and {@link #column} stay as
     * they are.
     */
    public Replica<E, K> targetNaming(CdcNaming naming) {
        return new Replica<>(spec.withNaming(required(naming, "naming")));
    }

    /** Keeps a column out of the target. It must not be in the key. A filter still sees its values. */
    public Replica<E, K> leaveOut(TableColumn<E, ?> column) {
        return checked(spec.leavingOut(outsideKey(column)));
    }

    /**
     * Writes a function's result in place of each value of a column, which keeps its type. NULL stays NULL. The
     * function must always give the same result for the same value, and the column must not be in the key.
     */
    public <T> Replica<E, K> mask(TableColumn<E, T> column, Function<? super T, ? extends @Nullable T> mask) {
        String name = outsideKey(column);
        required(mask, "mask");
        EntityMapping<E, K> entity = EntityMapping.of(spec.source());
        return checked(spec.withMask(name, Mask.of(raw -> {
            T clear = entity.toMember(column, raw);
            return clear == null ? null : entity.fromMember(column, mask.apply(clear));
        })));
    }

    /**
     * Writes the HMAC-SHA-256 of each value of a column as 64 hex digits, so that values are hidden but equal ones
     * still match. NULL stays NULL, and the column must not be in the key.
     *
     * @param secret at least 16 random bytes. When it changes, the sync loads the table again
     */
    public Replica<E, K> hash(TableColumn<E, ?> column, byte[] secret) {
        String name = outsideKey(column);
        require(
                required(secret, "secret").length >= SHORTEST_SECRET,
                "The secret for hashing " + name + " is easy to guess. Give at least " + SHORTEST_SECRET
                        + " random bytes.");
        return checked(spec.withMask(name, Mask.keyedHash(secret)));
    }

    /** Keeps a deleted row, with the time of its delete in {@code cdc_deleted_at}. An insert of its key brings it back. */
    public Replica<E, K> softDelete() {
        return in(ReplicaSpec.Mode.SOFT_DELETE);
    }

    /**
     * Keeps a version of a row for each commit that changed it, as in a type 2 dimension. A version is valid from
     * {@code cdc_valid_from} until before {@code cdc_valid_to}, which is NULL while it is current.
     */
    public Replica<E, K> keepHistory() {
        return in(ReplicaSpec.Mode.HISTORY);
    }

    /** Keeps a row for each change, with {@code cdc_operation}, its position and its commit time. The entity needs no key. */
    public Replica<E, K> changeLog() {
        return in(ReplicaSpec.Mode.CHANGE_LOG);
    }

    /**
     * Adds the columns {@code cdc_lsn} and {@code cdc_commit_time} for each row's last change, and
     * {@code cdc_synced_at} for when it was written, in UTC.
     */
    public Replica<E, K> metadataColumns() {
        return new Replica<>(spec.withMetadata());
    }

    /**
     * Lets several syncs share one table, such as one for each tenant. The table gets a further column, which leads its
     * key. This replica writes {@code value} there, and reads, replaces and deletes only the rows that have it.
     *
     * @param value 1 to 64 characters, with no space at either end
     */
    public Replica<E, K> scope(String column, String value) {
        require(
                !required(value, "value").isEmpty() && value.length() <= Scope.LONGEST && value.equals(value.strip()),
                "A scope needs a value of 1 to " + Scope.LONGEST + " characters, with no space at either end.");
        return scope(column, "nvarchar(" + Scope.LONGEST + ")", value);
    }

    /** Does the same as {@link #scope(String, String)} for a column of whole numbers. */
    public Replica<E, K> scope(String column, long value) {
        return scope(column, "bigint", value);
    }

    /** Does the same as {@link #scope(String, String)} for a column of UUIDs. */
    public Replica<E, K> scope(String column, UUID value) {
        return scope(column, "uniqueidentifier", required(value, "value"));
    }

    private Replica<E, K> scope(String column, String type, Object value) {
        require(!required(column, "column").isBlank(), "A scope needs the name of its column.");
        return new Replica<>(spec.withScope(new Scope(column, SqlType.parse(type), value)));
    }

    /**
     * Keeps only the rows that pass this filter and every earlier one. A row that stops passing is deleted. When you
     * change a filter, raise the {@link #revision}.
     */
    public Replica<E, K> where(Predicate<? super E> filter) {
        required(filter, "filter");
        Predicate<? super E> earlier = spec.filter();
        Predicate<? super E> all = earlier == null ? filter : (E row) -> earlier.test(row) && filter.test(row);
        return new Replica<>(spec.withFilter(all));
    }

    /**
     * Converts each row to another entity, and writes it to the table that this other entity describes.
     *
     * @param key converts a key alone, which is all that a delete has to go by. It must give different results for
     *     different keys
     */
    public <T, J> Replica<E, K> map(
            CdcTable<T, J> target, Function<? super E, ? extends T> row, Function<? super K, ? extends J> key) {
        required(target, "target");
        return checked(spec.withMapping(
                        new ReplicaSpec.Mapping<E, K, T, J>(target, required(row, "row"), required(key, "key")))
                .requireKey());
    }

    /**
     * Numbers this definition. The default is 0. Raise the number whenever you change a filter, a mapping function, a
     * mask or a converter, because a sync cannot see that code has changed. A sync loads the table again when it finds
     * that another revision wrote it.
     */
    public Replica<E, K> revision(int revision) {
        return new Replica<>(spec.withRevision(revision));
    }

    /**
     * Accepts time columns in the target that are less precise than the source's, and writes UTC where a column cannot
     * hold an offset. Times are cut, never rounded up. Times in the key keep all their digits, since two rows could
     * otherwise become one.
     */
    public Replica<E, K> truncateTimes() {
        return new Replica<>(spec.truncatingTimes());
    }

    /**
     * Returns an applier that writes rows in this shape without a sync. The replica must be a mirror without metadata
     * columns.
     */
    public ChangeApplier<E, K> applier() {
        return new ChangeApplier<>(spec.requireMirror("An applier"));
    }

    ReplicaSpec<E, K> spec() {
        return spec.requireKey();
    }

    private Replica<E, K> in(ReplicaSpec.Mode mode) {
        require(
                spec.mode() == ReplicaSpec.Mode.MIRROR || spec.mode() == mode,
                "A replica takes only one of softDelete(), keepHistory() and changeLog(). Replicate "
                        + spec.source().name() + " into a table for each.");
        return new Replica<>(spec.withMode(mode));
    }

    private String outsideKey(TableColumn<E, ?> column) {
        String name = required(column, "column").name();
        require(
                !spec.source().keyColumns().contains(column),
                "Column " + name
                        + " is in the key, which cannot be hidden: rows are found by it, and a load stores its last key in the target.");
        return name;
    }

    private static <E, K> Replica<E, K> checked(ReplicaSpec<E, K> spec) {
        require(
                spec.mapping() == null || (spec.renames().isEmpty() && !spec.hidesValues()),
                "A mapped replica has the columns of the entity that it maps to. Name and fill them there, not with column(), leaveOut(), mask() or hash().");
        return new Replica<>(spec);
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new CdcException(Code.INVALID_ARGUMENT, problem);
        }
    }
}
