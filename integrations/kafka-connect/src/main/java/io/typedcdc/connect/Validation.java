package io.typedcdc.connect;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.engine.Clock;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.CapturedTable;
import java.nio.file.InvalidPathException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigValue;

/** Checks a connector's settings, and then each database as a task would at its start. */
final class Validation {
    private static final int LOGIN_FAILED = 18456;
    private static final Set<Integer> NO_SUCH_DATABASE = Set.of(911, 4060);

    /** The worker gives up on a validation after a minute and a half. Tasks check the databases that it leaves out. */
    private static final Duration TIME_ALLOWED = Duration.ofSeconds(45);

    private final Map<String, ConfigValue> values;

    private Validation(Map<String, String> given) {
        values = new LinkedHashMap<>(Settings.definition().validateAll(given));
        Settings.conflicts(given).forEach(this::report);
    }

    static Config of(Map<String, String> given) {
        Validation validation = new Validation(given);
        if (validation.values.values().stream()
                .allMatch(value -> value.errorMessages().isEmpty())) {
            validation.checkDatabases(new Settings(given));
        }
        return new Config(List.copyOf(validation.values.values()));
    }

    private void checkDatabases(Settings settings) {
        TableChoice choice;
        try {
            choice = new TableChoice(settings);
        } catch (CdcException | InvalidPathException e) {
            report(Settings.ENTITIES, String.valueOf(e.getMessage()));
            return;
        }
        long began = Clock.SYSTEM.now();
        Set<String> found = new HashSet<>();
        Set<String> qualified = new HashSet<>();
        Set<String> columns = new HashSet<>();
        boolean sawAll = true;
        for (String database : settings.databases()) {
            if (Clock.SYSTEM.since(began).compareTo(TIME_ALLOWED) > 0) {
                return;
            }
            Db db;
            try {
                db = Db.open(settings.dataSource(database), "source " + database, TIME_ALLOWED);
            } catch (CdcException e) {
                sawAll = false;
                if (reportUnreachable(settings, e)) {
                    continue;
                }
                return;
            }
            try (db) {
                TableChoice.Chosen chosen = choice.choose(db, database, TableChoice.Stored.NONE);
                for (CapturedTable<?, ?> table :
                        CapturedTable.describeAll(db, chosen.tables()).values()) {
                    TableName name = table.identity().name();
                    found.add(name.toString());
                    qualified.add(database + "." + name);
                    table.source().catalog().columns().forEach(column -> columns.add(name + "." + column.name()));
                }
            } catch (CdcException e) {
                sawAll = false;
                report(
                        e.code() == Code.ACCESS_DENIED
                                ? Settings.USER
                                : choice.isFixed() ? Settings.ENTITIES : Settings.TABLES,
                        FailureMessage.of(database, e, choice, false));
            }
        }
        if (qualified.stream().anyMatch(settings.patterns(Settings.EXCLUDED_TABLES)::match)
                && settings.patterns(Settings.EXCLUDED_TABLES).each().stream()
                        .anyMatch(pattern -> settings.databases().stream()
                                .anyMatch(name -> pattern.pattern().startsWith(name)))) {
            report(
                    Settings.EXCLUDED_TABLES,
                    "A pattern begins with a database's name, so it leaves nothing out. Write schema.table.");
        }
        if (sawAll) {
            // A misspelt pattern would publish the column that it was to keep back.
            for (String setting : List.of(Settings.COLUMNS, Settings.EXCLUDED_COLUMNS)) {
                settings.patterns(setting)
                        .unmatched(columns)
                        .forEach(pattern -> report(
                                setting,
                                "No column of a table that is followed matches " + pattern
                                        + ". Write it as schema.table.column."));
            }
            settings.patterns(Settings.TABLES)
                    .unmatched(found)
                    .forEach(pattern -> report(
                            Settings.TABLES,
                            "No table is followed that matches " + pattern + ". Write it as schema.table. "
                                    + (choice.isFixed()
                                            ? "The jar must have an entity for it."
                                            : "It needs sys.sp_cdc_enable_table, and the login needs SELECT on it.")));
        }
    }

    /** Tells whether the fault is this database's alone. Trying a wrong password on each could lock the login. */
    private boolean reportUnreachable(Settings settings, CdcException failure) {
        int error = failure instanceof DatabaseException known ? known.failure().getErrorCode() : 0;
        String message = String.valueOf(failure.getMessage());
        if (NO_SUCH_DATABASE.contains(error)) {
            report(Settings.DATABASES, message);
            return true;
        }
        if (error == LOGIN_FAILED || failure.code() == Code.ACCESS_DENIED) {
            report(Settings.USER, message);
            report(Settings.PASSWORD, message);
        } else {
            report(Settings.isBlank(settings.getString(Settings.HOST)) ? Settings.URL : Settings.HOST, message);
        }
        return false;
    }

    private void report(String setting, String problem) {
        values.computeIfAbsent(setting, ConfigValue::new).addErrorMessage(problem);
    }
}
