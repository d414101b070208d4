package io.typedcdc.tools;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.DriftFinding;
import io.typedcdc.DriftFinding.Kind;
import io.typedcdc.Lsn;
import io.typedcdc.internal.Digests;
import io.typedcdc.internal.apply.Inspection;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.apply.TargetComparison;
import io.typedcdc.internal.drift.Comparison;
import io.typedcdc.internal.drift.InstanceSchema;
import io.typedcdc.internal.drift.Refusal;
import io.typedcdc.internal.drift.SecondInstance;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.CaptureSpec;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.model.WrapperSpec;
import io.typedcdc.internal.script.RolloverScripts;
import io.typedcdc.internal.script.Scripts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.sql.DataSource;

/** The scripts that settle the drift between entities and their databases, and the plan that says when to run each. */
public final class Migration {
    public static final String DEFAULT_FOLDER = "typed-cdc-migration";

    private static final String PLAN = "plan.txt";
    private static final String TIMES = "optional-times.sql";

    /** In the order in which they are run. */
    enum Step {
        RECYCLE("1-recycle.sql", "Frees a capture instance slot."),
        CAPTURE("2-capture.sql", "Creates the new capture instances beside the old ones."),
        TARGET("3-target.sql", "Lets the target tables hold the new values."),
        WRAPPERS("4-wrappers.sql", "Installs the entities' wrappers, on the newest capture instances."),
        RETIRE("5-retire.sql", "Drops the old capture instances.");

        final String file;
        private final String purpose;

        Step(String file, String purpose) {
            this.file = file;
            this.purpose = purpose;
        }
    }

    private final SourceSchema schema;
    private final Map<String, Optional<Lsn>> consumers = new LinkedHashMap<>();
    private final Map<Step, Set<String>> batches = new EnumMap<>(Step.class);
    private final Map<Step, List<String>> details = new EnumMap<>(Step.class);
    private final List<String> backfills = new ArrayList<>();
    private final Map<String, String> conversions = new LinkedHashMap<>();
    private final List<String> byHand = new ArrayList<>();
    private final Set<TableName> recycled = new HashSet<>();
    private final boolean knowsTarget;
    private final List<String> targetNotes = new ArrayList<>();
    private boolean targetIsSqlServer;

    private Migration(SourceSchema schema, List<String> consumerNames, boolean knowsTarget) {
        this.schema = schema;
        this.knowsTarget = knowsTarget;
        (consumerNames.isEmpty() ? List.of("the slowest consumer") : consumerNames)
                .forEach(name -> consumers.put(name, Optional.empty()));
    }

    /** The scripts that drop an instance ask how far each of the {@code consumers} has got. */
    public static Migration plan(
            Entities compiled, DataSource source, Optional<? extends DataSource> target, List<String> consumers) {
        Entities entities = compiled.typedBy(source);
        Replicas replicas = Replicas.in(target, entities);
        Inspection inspection =
                Inspection.of(source, entities.specs(), target.map(DataSource.class::cast), replicas.toCheck());
        Migration migration = new Migration(inspection.schema(), consumers, target.isPresent());
        target.ifPresent(it -> migration.targetNotes.addAll(replicas.notes()));
        // Entities that share an instance share its successor.
        entities.specs().stream()
                .collect(groupingBy(
                        spec -> spec.capture().instance().toLowerCase(Locale.ROOT),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .forEach(migration::addSource);
        inspection.targets().forEach(replica -> migration.addTarget(replica, replica.findings()));
        target.ifPresent(it -> migration.addStaging(entities, it));
        return migration;
    }

    private void addSource(List<TableSpec> specs) {
        List<DriftFinding> findings = new ArrayList<>();
        for (TableSpec spec : specs) {
            List<DriftFinding> own = Comparison.of(spec, schema);
            // What only a change to the entity or the table can settle comes first.
            Refusal.ofInstall(
                    spec,
                    own.stream().filter(finding -> !Successor.settles(finding)).toList());
            findings.addAll(own);
        }
        TableSpec first = specs.get(0);
        List<InstanceSchema> family = schema.family(first);
        Optional<CaptureSpec> next = Successor.of(specs, schema, findings);
        if (next.isPresent()) {
            specs.forEach(this::requireSlot);
            rollOver(first, family, next.get(), findings);
        } else if (family.size() > 1) {
            retire(Step.RETIRE, first, family.get(0).name(), family.get(1).name());
        }
        for (TableSpec spec : specs) {
            if ((next.isPresent() && !spec.wrappers().equals(WrapperSpec.NONE))
                    || findings.stream()
                            .anyMatch(finding -> finding.entity().equals(spec.entity()) && needsInstall(finding))) {
                add(Step.WRAPPERS, spec.entity(), Scripts.install(spec));
            }
        }
        findings.stream()
                .filter(finding -> finding.isBreaking() && !Successor.settles(finding) && !needsInstall(finding))
                .forEach(this::leave);
    }

    private static boolean needsInstall(DriftFinding finding) {
        return Refusal.awaitsInstall(finding)
                || finding.kind() == Kind.WRAPPER_MISSING
                || finding.kind() == Kind.WRAPPER_STALE;
    }

    private void requireSlot(TableSpec spec) {
        SecondInstance.of(spec, schema).flatMap(SecondInstance::reasonToKeep).ifPresent(reason -> {
            throw new CdcException(
                    Code.SCHEMA_MISMATCH, "Both capture instance slots of " + spec.table() + " are taken. " + reason);
        });
    }

    private void rollOver(TableSpec spec, List<InstanceSchema> family, CaptureSpec next, List<DriftFinding> findings) {
        String current = family.get(family.size() - 1).name();
        SecondInstance.of(spec, schema).ifPresent(spare -> {
            if (!spare.isInFamily()) {
                throw new CdcException(
                        Code.SCHEMA_MISMATCH,
                        "Both capture instance slots of " + spec.table() + " are taken, and " + spec.entity()
                                + " needs " + current
                                + " until its successor runs. Recycle " + spare.name() + ": move its readers to "
                                + current
                                + ", drop it with sys.sp_cdc_disable_table, and generate the migration again.");
            }
            retire(Step.RECYCLE, spec, spare.name(), current);
            recycled.add(spec.table());
        });
        add(Step.CAPTURE, next.instance() + " on " + spec.table(), RolloverScripts.capture(spec, next));
        retire(Step.RETIRE, spec, current, next.instance());
        findings.stream()
                .filter(finding ->
                        Successor.isUncaptured(finding) && finding.member().isPresent())
                .map(finding -> finding.table() + "." + finding.column().orElseThrow())
                .distinct()
                .forEach(backfills::add);
    }

    private void retire(Step step, TableSpec spec, String old, String next) {
        add(
                step,
                old + ", which " + next + " replaces",
                List.of(RolloverScripts.retire(spec.table(), old, next, consumers)));
    }

    private void addStaging(Entities entities, DataSource target) {
        try (Db db = Db.open(target, "target")) {
            StagingTables.compare(new Target(db), entities, schema, this::addTarget);
        } catch (CdcException e) {
            if (e.code() != Code.ACCESS_DENIED) {
                throw e;
            }
            byHand.add("The staging tables of batch jobs were not looked at. " + e.getMessage());
        }
    }

    private void addTarget(TargetComparison target, List<DriftFinding> findings) {
        targetIsSqlServer = target.isSqlServer();
        conversions.putAll(target.conversions());
        for (DriftFinding finding : findings) {
            if (finding.kind() == Kind.TARGET_TABLE_MISSING) {
                // Creating it would turn the check green while a replica under another name stays as it is.
                byHand.add(
                        finding.table() + ": " + finding.message() + " If " + finding.entity()
                                + " is replicated under another name, change that table instead. If it is not replicated, nothing is needed.");
                continue;
            }
            target.statements(finding)
                    .ifPresentOrElse(
                            statements -> add(
                                    Step.TARGET,
                                    finding.table()
                                            + finding.column()
                                                    .map(name -> "." + name)
                                                    .orElse(""),
                                    statements),
                            () -> leave(finding));
        }
    }

    private void leave(DriftFinding finding) {
        byHand.add(finding.table() + ": " + finding.message());
    }

    private void add(Step step, String detail, List<String> more) {
        batches.computeIfAbsent(step, it -> new LinkedHashSet<>()).addAll(more);
        details.computeIfAbsent(step, it -> new ArrayList<>()).add(detail);
    }

    /** Replaces an earlier migration in the folder, and returns the plan. */
    public String writeTo(Path folder) {
        Arrays.stream(Step.values()).forEach(step -> TextFiles.delete(folder.resolve(step.file)));
        TextFiles.delete(folder.resolve(PLAN));
        String offer = writeConversions(folder.resolve(TIMES));
        if (batches.isEmpty() && byHand.isEmpty()) {
            return "Nothing to migrate.\n" + notes("") + offer;
        }
        batches.keySet().forEach(step -> TextFiles.write(folder.resolve(step.file), script(step)));
        String plan = describe() + offer;
        TextFiles.write(folder.resolve(PLAN), plan + fingerprint());
        return plan + "\nThe scripts are in " + folder + ".\n";
    }

    /** Whether the folder has this very migration, though somebody may have edited its scripts since. */
    boolean isIn(Path folder) {
        return TextFiles.read(folder.resolve(PLAN))
                .filter(plan -> plan.contains(fingerprint().strip()))
                .isPresent();
    }

    private String fingerprint() {
        return "\nMigration "
                + Digests.shortHex(dueSteps().stream().map(this::script).collect(Collectors.joining())) + "\n";
    }

    /** Those that come before the deploy. */
    List<Step> dueSteps() {
        return batches.keySet().stream().filter(step -> step != Step.RETIRE).toList();
    }

    /** The tables whose spare instance has to go first. */
    Set<TableName> recycled() {
        return recycled;
    }

    List<String> byHand() {
        return byHand;
    }

    /** What to run for a step's script, which is the generated one or an edited copy. */
    List<String> batchesOf(Step step, String script) {
        boolean plain = step == Step.TARGET && !targetIsSqlServer;
        if (plain && script.equals(script(step))) {
            return List.copyOf(requireNonNull(batches.get(step)));
        }
        return Pattern.compile(plain ? ";[ \\t]*$" : "^[ \\t]*GO[ \\t]*$", Pattern.MULTILINE | Pattern.CASE_INSENSITIVE)
                .splitAsStream(script.replaceFirst("^\uFEFF", ""))
                .filter(batch -> batch.lines()
                        .anyMatch(line -> !line.isBlank() && !line.strip().startsWith("--")))
                .toList();
    }

    private String writeConversions(Path file) {
        TextFiles.delete(file);
        StringBuilder offer = new StringBuilder();
        if (!conversions.isEmpty()) {
            TextFiles.write(
                    file,
                    "-- Gives time types to the columns that hold times as text, and loses nothing.\n\nBEGIN;\n\n"
                            + String.join("\n\n", conversions.values()) + "\n\nCOMMIT;\n");
            section(
                    offer,
                    "These columns hold times as text, which does not compare as times do. They keep working. To convert them, run "
                            + file + " on the target:",
                    List.copyOf(conversions.keySet()));
        }
        return offer.toString();
    }

    String script(Step step) {
        List<String> texts = List.copyOf(requireNonNull(batches.get(step)));
        if (step == Step.TARGET && !targetIsSqlServer) {
            return "-- " + step.purpose + "\n" + notes("-- ") + "\n" + String.join(";\n", texts) + ";\n";
        }
        return Scripts.file(
                step.purpose,
                "Generated by typed-cdc, for you to review."
                        + (step == Step.TARGET ? notes(" ").replace("\n", "") : ""),
                step == Step.TARGET ? RolloverScripts.inert(texts) : texts);
    }

    String describe() {
        StringBuilder plan = new StringBuilder(
                "Review the scripts. `typed-cdc migrate` runs those before the deploy; by hand, run them in this order with autocommit on.\n");
        for (Step step : Step.values()) {
            if (step == Step.RETIRE && !backfills.isEmpty()) {
                section(
                        plan,
                        "Deploy the application, which backfills the new columns: each replica that maps one is loaded again."
                                + " Readers of the wrappers or of LSN ranges must take the existing rows' values from the table.",
                        backfills);
            }
            if (batches.containsKey(step)) {
                section(plan, step.file + ": " + step.purpose + advice(step), requireNonNull(details.get(step)));
            }
        }
        if (!byHand.isEmpty()) {
            section(plan, "No script settles these:", byHand);
        }
        plan.append('\n')
                .append(knowsTarget ? notes("") : "No target database was given, so its tables were not looked at.\n");
        return plan.append("\nWrite the schema snapshot again afterwards, which `migrate` does by itself.\n")
                .toString();
    }

    /** A line each. A table's name could otherwise end a comment. */
    private String notes(String prefix) {
        return targetNotes.stream()
                .map(note -> prefix + note.replaceAll("\\R", " ") + "\n")
                .collect(Collectors.joining());
    }

    private String advice(Step step) {
        return switch (step) {
            case RECYCLE, RETIRE ->
                " It refuses until you fill in how far each consumer has got;"
                        + " `typed-cdc retire` looks that up and does the same.";
            case CAPTURE -> " Running syncs move to them by themselves.";
            case TARGET -> " Run it on the target.";
            case WRAPPERS ->
                batches.containsKey(Step.CAPTURE)
                        ? " First let readers of time windows read past the start of the new instances: the new wrappers refuse earlier times. `migrate --keep-wrappers` leaves this step for later."
                        : "";
        };
    }

    private static void section(StringBuilder plan, String heading, List<String> items) {
        plan.append('\n').append(heading).append('\n');
        items.stream()
                .distinct()
                .forEach(item -> plan.append("  - ").append(item).append('\n'));
    }
}
