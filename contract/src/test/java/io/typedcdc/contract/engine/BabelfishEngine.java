package io.typedcdc.contract.engine;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.postgresql.ds.PGSimpleDataSource;

/** Babelfish for PostgreSQL, which has no CDC until the scripts under {@code /babelfish} add it. */
record BabelfishEngine(String url, BabelfishPool pool, SqlRunner postgres) implements Engine {
    private static final List<String> FIXTURE = List.of(
            "state.sql",
            "adjustments.sql",
            "staging.sql",
            "capture.sql",
            "functions.sql",
            "instances.sql",
            "procedures.sql");

    static BabelfishEngine withFixture(String url, String pgUrl) {
        PGSimpleDataSource dataSource = new PGSimpleDataSource();
        dataSource.setURL(pgUrl);
        SqlRunner postgres = new SqlRunner(dataSource);
        String fixture = FIXTURE.stream().map(BabelfishEngine::resource).collect(Collectors.joining("\n"));
        install(postgres, fixture);
        return new BabelfishEngine(url, new BabelfishPool(url), postgres);
    }

    @Override
    public String name() {
        return "Babelfish";
    }

    @Override
    public Map<Capability, String> limits() {
        return Map.ofEntries(
                Map.entry(Capability.MICROSOFT_WRAPPERS, "only SQL Server has Microsoft's generator"),
                Map.entry(Capability.PERMISSIONS, "the CDC fixture does not check access"),
                Map.entry(Capability.FUNCTION_GRANTS, "it cannot grant SELECT on a function"),
                Map.entry(Capability.MODIFY_DATES, "it gives the time of creation"),
                Map.entry(Capability.MERGE, "the statement is not implemented"),
                Map.entry(Capability.ALTER_FUNCTION, "the statement is not implemented"),
                Map.entry(Capability.ALTER_COLUMN_OPTIONS, "it can alter only a column's type"),
                Map.entry(Capability.CLR_TYPES, "it has no hierarchyid, and its spatial types need PostGIS"),
                Map.entry(Capability.DATA_MASKING, "it has no dynamic data masking"),
                Map.entry(Capability.PARTITIONS, "it has no partition functions"),
                Map.entry(Capability.TEMPORAL_TABLES, "they are not implemented"),
                Map.entry(Capability.SQL_COLLATIONS, "it uses ICU's, and one for all databases"),
                Map.entry(Capability.GUID_ORDER, "it orders GUIDs as text"),
                Map.entry(Capability.NUL_CHARACTER, "PostgreSQL text cannot hold it"),
                Map.entry(Capability.SEVEN_DIGIT_FRACTIONS, "PostgreSQL keeps microseconds"),
                Map.entry(Capability.STATEMENT_LEVEL_UNIQUENESS, "PostgreSQL checks unique indexes row by row"),
                Map.entry(Capability.SQL_VARIANT_SIZES, "SQL_VARIANT_PROPERTY does not report the declared ones"),
                Map.entry(Capability.FULL_DECIMAL_PARAMETERS, "it misreads one"),
                Map.entry(Capability.DOUBLED_BRACKETS, "its parser ends the name at the first bracket"));
    }

    @Override
    public Database createDatabase() {
        return new BabelfishDatabase(url, pool, postgres);
    }

    /** Installs in one transaction, and only if the text has changed, because other runs may be using the server. */
    private static void install(SqlRunner postgres, String fixture) {
        postgres.execute("""
                DO $install$
                DECLARE
                    script text := $fixture$%s$fixture$;
                BEGIN
                    PERFORM pg_advisory_xact_lock(hashtext('cdc_fixture'));
                    IF obj_description(to_regnamespace('cdc_fixture'), 'pg_namespace') IS DISTINCT FROM md5(script) THEN
                        EXECUTE script;
                        EXECUTE format('COMMENT ON SCHEMA cdc_fixture IS %%L', md5(script));
                    END IF;
                END $install$
                """.formatted(fixture));
    }

    private static String resource(String name) {
        try (InputStream in = BabelfishEngine.class.getResourceAsStream("/babelfish/" + name)) {
            return new String(Objects.requireNonNull(in, name).readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
