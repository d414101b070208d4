package io.typedcdc.spi;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcTable;
import io.typedcdc.TableColumn;
import io.typedcdc.internal.model.CaptureSpec;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.model.WrapperSpec;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Collects what an entity declares, on one thread. The processor has validated all of it and resolved the default
 * names.
 */
public final class TableBuilder<E> {
    private final String entity;
    private final TableName table;
    private List<TableColumn<E, ?>> columns = List.of();
    private List<TableColumn<E, ?>> key = List.of();
    private Set<TableColumn<E, ?>> updateFlags = Set.of();
    private Set<TableColumn<E, ?>> required = Set.of();

    private String instance = "";
    private @Nullable String role;
    private @Nullable String index;
    private List<String> capturedColumns = List.of();
    private @Nullable String filegroup;
    private boolean allowPartitionSwitch = true;
    private boolean acceptSizeLimit;
    private boolean keyAssumed;

    private @Nullable TableName allChanges;
    private @Nullable TableName netChanges;
    private @Nullable TableName simple;
    private boolean closedHighEndPoint = true;
    private boolean simpleWithLsnAndMask;

    /**
     * Begins to describe the source table with this schema and name.
     *
     * @param entity the entity's qualified name
     */
    public TableBuilder(String entity, String schema, String table) {
        this.entity = entity;
        this.table = new TableName(schema, table);
    }

    /** Sets all mapped columns, in the order of their indexes. */
    public TableBuilder<E> columns(List<TableColumn<E, ?>> columns) {
        this.columns = List.copyOf(columns);
        return this;
    }

    /** Sets the key's columns, in key order. Without this call the table has no key. */
    public TableBuilder<E> key(List<TableColumn<E, ?>> key) {
        this.key = List.copyOf(key);
        return this;
    }

    /** Stands for {@link io.typedcdc.CdcEntity#assumeUniqueKey()}. */
    public TableBuilder<E> assumeUniqueKey() {
        this.keyAssumed = true;
        return this;
    }

    /** Sets the columns that have {@link io.typedcdc.CdcColumn#updateFlag()}. */
    public TableBuilder<E> updateFlags(List<TableColumn<E, ?>> columns) {
        this.updateFlags = Set.copyOf(columns);
        return this;
    }

    /** The columns outside the key whose members cannot be null. */
    public TableBuilder<E> required(List<TableColumn<E, ?>> columns) {
        this.required = Set.copyOf(columns);
        return this;
    }

    /** Stands for {@link io.typedcdc.CdcCapture#instance()}, with its default resolved. */
    public TableBuilder<E> captureInstance(String instance) {
        this.instance = instance;
        return this;
    }

    /** Stands for {@link io.typedcdc.CdcCapture#role()}. */
    public TableBuilder<E> role(String role) {
        this.role = role;
        return this;
    }

    /** Stands for {@link io.typedcdc.CdcCapture#index()}. */
    public TableBuilder<E> index(String index) {
        this.index = index;
        return this;
    }

    /** Stands for {@link io.typedcdc.CdcCapture#columns()}. */
    public TableBuilder<E> capturedColumns(String... names) {
        this.capturedColumns = List.of(names);
        return this;
    }

    /** Stands for {@link io.typedcdc.CdcCapture#filegroup()}. */
    public TableBuilder<E> filegroup(String filegroup) {
        this.filegroup = filegroup;
        return this;
    }

    /** Stands for false in {@link io.typedcdc.CdcCapture#allowPartitionSwitch()}. */
    public TableBuilder<E> forbidPartitionSwitch() {
        this.allowPartitionSwitch = false;
        return this;
    }

    /** Stands for {@link io.typedcdc.CdcCapture#acceptSizeLimit()}. */
    public TableBuilder<E> acceptSizeLimit() {
        this.acceptSizeLimit = true;
        return this;
    }

    /** Names the wrapper that returns every change, which each table must have. */
    public TableBuilder<E> allChangesWrapper(String schema, String name) {
        this.allChanges = new TableName(schema, name);
        return this;
    }

    /** Names the wrapper that returns net changes, and has the capture instance support them. */
    public TableBuilder<E> netChangesWrapper(String schema, String name) {
        this.netChanges = new TableName(schema, name);
        return this;
    }

    /** Stands for {@link io.typedcdc.CdcWrappers#simple()}. */
    public TableBuilder<E> simpleWrapper(String schema, String name) {
        this.simple = new TableName(schema, name);
        return this;
    }

    /** Stands for {@link io.typedcdc.CdcWrappers#simpleWithLsnAndMask()}. */
    public TableBuilder<E> simpleWithLsnAndMask() {
        this.simpleWithLsnAndMask = true;
        return this;
    }

    /** Stands for false in {@link io.typedcdc.CdcWrappers#closedHighEndPoint()}. */
    public TableBuilder<E> openHighEndPoint() {
        this.closedHighEndPoint = false;
        return this;
    }

    /** Returns the immutable table, which converts its rows with {@code mapper}. */
    public <K> CdcTable<E, K> build(RowMapper<E, K> mapper) {
        TableSpec spec = new TableSpec(
                entity,
                table,
                new CaptureSpec(
                        instance,
                        role,
                        netChanges != null,
                        index,
                        capturedColumns,
                        filegroup,
                        allowPartitionSwitch,
                        acceptSizeLimit),
                new WrapperSpec(
                        requireNonNull(allChanges, "allChangesWrapper"),
                        netChanges,
                        closedHighEndPoint,
                        simple,
                        simpleWithLsnAndMask),
                columns.stream()
                        .map(column ->
                                MappedColumn.of(column).spec(updateFlags.contains(column), required.contains(column)))
                        .toList(),
                key.stream().map(column -> MappedColumn.of(column).index()).toList(),
                keyAssumed);
        return new MappedTable<>(spec, columns, key, mapper);
    }
}
