package io.typedcdc.tools;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.jdbc.Db;
import java.io.Console;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import javax.sql.DataSource;

/**
 * Runs the scripts of a migration that come before the deploy, once somebody has reviewed them.
 *
 * @param consumers as {@link Retire} takes them, for an earlier migration's instance that is in the way
 * @param keepsWrappers whether the wrappers stay on the old instances for now
 */
public record Migrate(
        Entities entities,
        DataSource source,
        Optional<? extends DataSource> target,
        List<String> consumers,
        Path folder,
        boolean keepsWrappers) {
    /**
     * Scripts that {@code migration} has written to the folder count as reviewed, for as long as they are what is needed. Others
     * are shown first.
     *
     * @param consent is asked after that
     */
    public void run(Consumer<String> out, BooleanSupplier consent) {
        Migration migration = Migration.plan(entities, source, target, consumers);
        List<Migration.Step> steps = migration.dueSteps().stream()
                .filter(step -> !keepsWrappers || step != Migration.Step.WRAPPERS)
                .toList();
        if (steps.isEmpty()) {
            out.accept(
                    "Nothing to run. If you have just edited an entity, compile it first; the compilation need not pass.");
        } else if (!migration.isIn(folder)) {
            steps.forEach(step -> out.accept("== " + step.file + "\n" + migration.script(step)));
            out.accept(migration.describe());
            if (!consent.getAsBoolean()) {
                throw new CdcException(
                        Code.INVALID_ARGUMENT,
                        "Nothing was changed. To run the scripts above, add --yes (-Dtypedcdc.yes in Maven)."
                                + " To review or edit them as files, run `migration` first.");
            }
            migration.writeTo(folder);
        }
        for (Migration.Step step : steps) {
            if (step == Migration.Step.RECYCLE) {
                out.accept(Retire.run(entities.of(migration.recycled()), source, target, consumers));
            } else {
                execute(migration, step);
                out.accept("Ran " + step.file + ".");
            }
        }
        migration.byHand().forEach(item -> out.accept("No script settles this: " + item));
    }

    /** False without a terminal. */
    @SuppressWarnings(
            "SystemConsoleNull") // It is null before JDK 22, and after that reads nothing from a closed input.
    public static boolean askTerminal() {
        Console terminal = System.console();
        String answer = terminal == null ? null : terminal.readLine("Run these scripts? [y/N] ");
        return answer != null && answer.strip().matches("(?i)y(es)?");
    }

    private void execute(Migration migration, Migration.Step step) {
        Path file = folder.resolve(step.file);
        String script = TextFiles.read(file)
                .orElseThrow(() -> new CdcException(
                        Code.INVALID_ARGUMENT,
                        file + " is missing. Run `migration` to write it again. To leave a step out, empty its file."));
        try (Db db =
                step == Migration.Step.TARGET ? Db.open(target.orElseThrow(), "target") : Db.open(source, "source")) {
            migration.batchesOf(step, script).forEach(batch -> db.execute("run " + file, batch));
        } catch (CdcException e) {
            throw new CdcException(
                    e.code(),
                    e.getMessage() + " What ran before it stays. Remove the cause and run `migrate` again.",
                    e);
        }
    }
}
