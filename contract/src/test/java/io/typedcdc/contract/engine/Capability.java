package io.typedcdc.contract.engine;

/** Something that SQL Server does and a stand-in may not. Each engine lists what it lacks, and why. */
public enum Capability {
    /** {@code sys.sp_cdc_generate_wrapper_function}. */
    MICROSOFT_WRAPPERS,
    /** Users, grants and gating roles that decide who may read change data. */
    PERMISSIONS,
    /** {@code GRANT SELECT} on a function, as the catalog shows it. */
    FUNCTION_GRANTS,
    /** A server in another process, reached through mssql-jdbc: bulk copy, buffering, {@code jdbcUrl()}. */
    REAL_DRIVER,
    /** {@code ADD MASKED}, as the catalog shows it. */
    DATA_MASKING,
    /** A security policy with a filter. */
    ROW_SECURITY,
    MERGE,
    ALTER_FUNCTION,
    /** {@code NULL}, {@code NOT NULL} and {@code COLLATE} in {@code ALTER COLUMN}. */
    ALTER_COLUMN_OPTIONS,
    TRIGGERS,
    /** A table's {@code modify_date} that moves when it is altered. */
    MODIFY_DATES,
    /** Partition functions and schemes. */
    PARTITIONS,
    /** {@code geography}, {@code geometry} and {@code hierarchyid}. */
    CLR_TYPES,
    SQL_VARIANT,
    /** The length, precision and scale of a {@code sql_variant}'s base type. */
    SQL_VARIANT_SIZES,
    /** A decimal parameter that uses all 38 digits. */
    FULL_DECIMAL_PARAMETERS,
    /** A name that holds {@code ]}, written as {@code [a]]b]}. */
    DOUBLED_BRACKETS,
    /** {@code uniqueidentifier} values ordered by their last group first. */
    GUID_ORDER,
    /** U+0000 inside a string value. */
    NUL_CHARACTER,
    /** All seven fraction digits of {@code time}, {@code datetime2} and {@code datetimeoffset}. */
    SEVEN_DIGIT_FRACTIONS,
    /** System-versioned tables. */
    TEMPORAL_TABLES,
    /** The orders and best fits of SQL Server's own collations, and a case-sensitive database. */
    SQL_COLLATIONS,
    /** A column whose collation differs from the database's. */
    COLUMN_COLLATIONS,
    /** Unique constraints checked when the statement ends, so that {@code SET id = id + 1} succeeds. */
    STATEMENT_LEVEL_UNIQUENESS
}
