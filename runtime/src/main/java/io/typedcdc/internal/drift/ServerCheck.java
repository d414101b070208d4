package io.typedcdc.internal.drift;

import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.DriftFinding;
import io.typedcdc.DriftFinding.Kind;
import io.typedcdc.DriftFinding.Severity;
import io.typedcdc.DriftReport;
import io.typedcdc.internal.Sql;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.drift.Findings.Sides;
import io.typedcdc.internal.drift.Findings.Subject;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.script.CaptureStatements;
import io.typedcdc.internal.script.GrantStatements;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Looks at a live source for what makes a deployment fail later, although its tables match the entities. */
public final class ServerCheck {
    public static final String START_CAPTURE = "Start SQL Server Agent, and run: EXEC sys.sp_cdc_start_job N'capture';"
            + " If a restore or a failover has left no job, run: EXEC sys.sp_cdc_add_job N'capture';"
            + " If it runs, or on Azure SQL Database, sys.dm_cdc_errors says what stops it.";

    private static final String SERVER = """
            SELECT CAST(SERVERPROPERTY('EngineEdition') AS int), CAST(SERVERPROPERTY('Edition') AS nvarchar(128)),
                   CAST(SERVERPROPERTY('ProductVersion') AS nvarchar(128)),
                   CAST(DATABASEPROPERTYEX(DB_NAME(), 'ServiceObjective') AS nvarchar(128)), OBJECT_ID(N'sys.security_predicates');
            """;

    /** Before its first scan, capture has been silent since the first instance was created. */
    private static final String SILENCE = """
            SELECT DATEDIFF(second, COALESCE(sys.fn_cdc_map_lsn_to_time(sys.fn_cdc_get_max_lsn()),
                (SELECT MIN(t.create_date) FROM cdc.change_tables t)), GETDATE());
            """;

    /** A floor of zero is how the server says that the login lacks the gating role, or the captured columns. */
    private static final String RIGHTS = """
            SELECT v.n, v.name, v.grantee, HAS_PERMS_BY_NAME(v.name, 'OBJECT', 'SELECT'),
                   CASE WHEN DATABASE_PRINCIPAL_ID(v.grantee) IS NOT NULL AND NOT EXISTS (
                       SELECT 1 FROM sys.database_permissions p
                       WHERE p.grantee_principal_id IN (0, DATABASE_PRINCIPAL_ID(v.grantee)) AND p.state <> 'D'
                         AND p.permission_name = 'SELECT' AND (p.class = 0 OR (p.class = 1 AND p.major_id = OBJECT_ID(v.name))
                             OR (p.class = 3 AND p.major_id = SCHEMA_ID(N'cdc')))) THEN 1 ELSE 0 END,
                   CASE WHEN sys.fn_cdc_get_min_lsn(v.instance) = 0x00000000000000000000 THEN 1 ELSE 0 END
            FROM (VALUES %s) v (n, name, grantee, instance);
            """;

    private static final int STANDARD = 2;
    private static final int EXPRESS = 4;

    private final Db db;
    private final List<TableSpec> specs;
    private final List<Findings> findings;
    private final List<String> notes = new ArrayList<>();

    /** Call it before reading the schema, which an old server cannot describe. What concerns all entities goes to the first. */
    public ServerCheck(Db db, List<TableSpec> specs) {
        this.db = db;
        this.specs = specs;
        this.findings = specs.stream()
                .map(spec -> new Findings(spec.entity(), spec.table(), List.of()))
                .toList();
        if (!specs.isEmpty()) {
            db.list(
                    "read the server's edition",
                    SERVER,
                    row -> edition(
                            row.getInt(1), row.getString(2), row.getString(3), row.getString(4), row.getInt(5) == 0));
        }
    }

    private boolean edition(int engine, String edition, String version, @Nullable String tier, boolean before2016) {
        String server = edition + " " + version + (tier == null ? "" : ", tier " + tier);
        notes.add("The server is " + server + ".");
        // The version number cannot tell, as Azure's is always 12.
        if (before2016) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT, "The source is " + server + ". Upgrade it to SQL Server 2016 SP1 or later.");
        }
        String remedy = engine == EXPRESS || (engine == STANDARD && edition.startsWith("Web"))
                ? "Use Standard, Enterprise or Developer edition."
                : engine == STANDARD && version.matches("13\\.0\\.[123].*")
                        ? "Install Service Pack 1 or later."
                        : tier != null && tier.matches("Basic|S[012]")
                                ? "Run: ALTER DATABASE <database> MODIFY (SERVICE_OBJECTIVE = 'S3');"
                                : null;
        if (remedy != null) {
            findings.get(0)
                    .breaking(
                            Kind.SERVER_UNSUITABLE,
                            Subject.ENTITY,
                            new Sides("a server with CDC", server),
                            server + " has no CDC.",
                            remedy);
        }
        return true;
    }

    /** Throws if installing would fail, or would make the application's own writes fail. */
    public void refuseInstall(SourceSchema schema) {
        sizes(schema);
        Refusal.raise(
                Code.INVALID_ARGUMENT,
                "Nothing was installed",
                found().stream().filter(DriftFinding::isBreaking).toList());
    }

    public DriftReport run(SourceSchema schema) {
        if (!specs.isEmpty()) {
            sizes(schema);
            RowSecurity security = RowSecurity.read(db, specs);
            policies(schema, security);
            if (!schema.instances().isEmpty()) {
                jobs();
                rights(schema, security.seesAll());
            }
        }
        return new DriftReport(found(), notes.stream().distinct().toList());
    }

    private List<DriftFinding> found() {
        return findings.stream().flatMap(each -> each.list().stream()).toList();
    }

    private void sizes(SourceSchema schema) {
        List<String> large =
                specs.stream().map(spec -> largeColumns(spec, schema)).toList();
        int limit = large.stream().allMatch(String::isEmpty) ? -1 : sizeLimit();
        for (int i = 0; i < specs.size() && limit >= 0 && limit < Integer.MAX_VALUE; i++) {
            TableSpec spec = specs.get(i);
            boolean exists = schema.current(spec).isPresent();
            if (!large.get(i).isEmpty()) {
                findings.get(i)
                        .add(
                                exists ? Severity.WARNING : Severity.BREAKING,
                                Kind.SIZE_LIMITED,
                                Subject.ENTITY,
                                new Sides("max text repl size -1", limit),
                                "While " + large.get(i) + " of " + spec.table() + " is captured, writing over " + limit
                                        + " bytes to it fails with error 7139.",
                                CaptureStatements.SIZE_REMEDY
                                        + (exists ? " Leaving a column out takes a new capture instance." : ""));
            }
        }
    }

    /** Those that the entity's instance captures, or that installing it would be the first to capture. */
    private static String largeColumns(TableSpec spec, SourceSchema schema) {
        Optional<InstanceSchema> own = schema.current(spec);
        return schema.table(spec.table()).stream()
                .flatMap(table -> table.columns().stream())
                .filter(column -> column.type().isLarge()
                        && column.origin() != CatalogColumn.Origin.COMPUTED
                        && !spec.capture().acceptSizeLimit())
                .filter(column -> own.isPresent()
                        ? own.get().captures(column)
                        : spec.capture().covers(column.name())
                                && schema.instancesOf(spec).stream().noneMatch(other -> other.captures(column)))
                .map(CatalogColumn::name)
                .collect(joining(" or "));
    }

    private int sizeLimit() {
        try {
            return db.list("read max text repl size", CaptureStatements.SIZE_LIMIT, row -> row.getInt(1)).stream()
                    .findFirst()
                    .orElse(-1);
        } catch (DatabaseException e) {
            if (e.code() != Code.ACCESS_DENIED) {
                throw e;
            }
            notes.add(
                    "Not checked: max text repl size, as this login may not read sys.configurations. Run: GRANT VIEW SERVER STATE TO <login>;");
            return -1;
        }
    }

    private void policies(SourceSchema schema, RowSecurity security) {
        if (!security.seesAll()) {
            notes.add(
                    "Not checked: row-level security and the roles' grants, which this login may not see. Each load counts its table's rows instead. Run: "
                            + RowSecurity.GRANT);
        }
        for (int i = 0; i < specs.size(); i++) {
            TableSpec spec = specs.get(i);
            List<TableName> policies = security.policies().apply(i);
            if (policies.isEmpty() || schema.mappedColumns(spec).isEmpty()) {

                continue;
            }
            String problem = "Security policy " + policies.get(0) + " filters " + spec.table()
                    + ", but not its changes. A sync refuses to load it for a login that misses rows. ";
            Optional<String> shortfall = RowSecurity.shortfall(db, spec);
            if (shortfall.isPresent()) {
                findings.get(i)
                        .warning(
                                Kind.ROWS_HIDDEN,
                                Subject.ENTITY,
                                new Sides("all rows", "some rows"),
                                problem + shortfall.get(),
                                RowSecurity.remedy(spec, policies));
            } else {
                notes.add(problem + "This login misses none at present.");
            }
        }
    }

    private void jobs() {
        SourceSettings settings = SourceSettings.read(db);
        Duration retention = settings.retention();
        if (settings.readOnly()) {
            notes.add(
                    "The database is read-only, as a secondary is. Its changes can be read; install, purge and check the jobs on the primary.");
        }
        if (!settings.jobsKnown()) {
            notes.add(
                    "Not checked: the jobs' retention and polling interval, which this login cannot read here. A sync assumes three days unless it has a sourceRetention."
                            + (settings.readOnly()
                                    ? ""
                                    : " Check as db_owner, or run in msdb: GRANT SELECT ON dbo.cdc_jobs TO <user>;"));
        } else if (retention == null) {
            notes.add(
                    "There is no cleanup job, so the change tables grow until they are purged. For one, run: EXEC sys.sp_cdc_add_job N'cleanup';");
        } else if (retention.toDays() < 1) {
            findings.get(0)
                    .warning(
                            Kind.RETENTION_SHORT,
                            Subject.ENTITY,
                            new Sides("a day or more", retention.toMinutes() + " minutes"),
                            "Cleanup keeps changes for " + retention.toMinutes()
                                    + " minutes. A longer load or outage ends in a gap.",
                            "Run: EXEC sys.sp_cdc_change_job @job_type = N'cleanup', @retention = 4320;");
        } else {
            notes.add("Cleanup keeps changes for " + retention.toHours() + " hours.");
        }
        Duration silence = db.list(
                        "read the time of the last capture", SILENCE, row -> Duration.ofSeconds(row.getLong(1)))
                .get(0);
        if (silence.compareTo(settings.stalledAfter()) > 0) {
            findings.get(0)
                    .warning(
                            Kind.CAPTURE_STOPPED,
                            Subject.ENTITY,
                            new Sides(
                                    "an entry within " + settings.stalledAfter().toMinutes() + " minutes", "none"),
                            "Capture has recorded nothing for " + silence.toMinutes()
                                    + " minutes. No changes arrive, and the log cannot be truncated.",
                            (settings.readOnly() ? "This secondary may lag. If not, on the primary: " : "")
                                    + START_CAPTURE);
        }
    }

    /** The login's own rights, and those of the grants script's roles if they exist and it may see them. */
    private void rights(SourceSchema schema, boolean seesRoles) {
        List<String> rows = new ArrayList<>();
        for (int i = 0; i < specs.size(); i++) {
            TableSpec spec = specs.get(i);
            String start = "(" + i + ", ";
            schema.current(spec).ifPresent(instance -> {
                boolean net = spec.capture().netChanges() && instance.options().netChanges();
                Map<String, String> grants = GrantStatements.onInstance(spec.capture(), instance.name(), net);
                grants.put("cdc.lsn_time_mapping", GrantStatements.syncRole(spec.capture()));
                grants.forEach((object, role) -> rows.add(start + Sql.literal(object) + ", " + Sql.literal(role) + ", "
                        + Sql.literal(instance.name()) + ")"));
            });
        }
        if (rows.isEmpty()) {
            return;
        }
        Set<Integer> shutOut = new HashSet<>();
        db.list("check the grants", RIGHTS.formatted(String.join(", ", rows)), row -> {
            int entity = row.getInt(1);
            String object = row.getString(2);
            String role = row.getString(3);
            boolean loginLacks = row.getInt(4) == 0;
            boolean roleLacks = row.getInt(5) == 1 && seesRoles;
            if (loginLacks || roleLacks) {
                missing(
                        entity,
                        (roleLacks ? "Role " + role : "This login") + " may not read " + object + ".",
                        "GRANT SELECT ON " + object + " TO " + (roleLacks ? Sql.identifier(role) : "<user>") + ";");
            }
            if (row.getInt(6) == 1 && shutOut.add(entity)) {
                TableSpec spec = specs.get(entity);
                String gate = schema.current(spec).orElseThrow().options().role();
                missing(
                        entity,
                        "The server shows this login no changes of " + spec.table() + ".",
                        "GRANT SELECT ON " + spec.table().quoted() + " TO <user>;"
                                + (gate == null ? "" : " ALTER ROLE " + Sql.identifier(gate) + " ADD MEMBER <user>;"));
            }
            return true;
        });
    }

    private void missing(int entity, String problem, String statement) {
        findings.get(entity)
                .warning(
                        Kind.GRANT_MISSING,
                        Subject.ENTITY,
                        new Sides("SELECT", "no access"),
                        problem,
                        "Run the generated grants script and add the user to its role, or run: " + statement);
    }
}
