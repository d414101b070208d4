package io.typedcdc.contract.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.typedcdc.CdcException;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.DriftCheck;
import io.typedcdc.DriftFinding;
import io.typedcdc.SyncResult;
import io.typedcdc.contract.engine.ContractTest;
import io.typedcdc.contract.engine.TestDatabase;
import io.typedcdc.internal.apply.Inspection;
import io.typedcdc.internal.apply.ReplicaSpec;
import io.typedcdc.internal.apply.TargetComparison;
import io.typedcdc.internal.model.EntityMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A case with one kind of target, whose table is made by hand. */
@ContractTest
abstract class OneTargetCase {
    TestDatabase source;
    TargetDatabase target;

    abstract TargetKind kind();

    /** What the product gets. */
    DataSource connections() {
        return target.dataSource();
    }

    @BeforeEach
    final void openDatabases() {
        target = new TargetDatabase(kind());
        source = TestDatabase.create();
    }

    @AfterEach
    final void closeDatabases() {
        Optional.ofNullable(source).ifPresent(TestDatabase::close);
        Optional.ofNullable(target).ifPresent(TargetDatabase::close);
    }

    void install(String ddl, CdcTable<?, ?>... tables) {
        source.execute(ddl);
        CdcSetup.install(source.dataSource(), tables);
    }

    CdcSync.Builder sync(CdcTable<?, ?>... tables) {
        return CdcSync.builder("copy")
                .source(source.dataSource())
                .target(connections())
                .replicate(tables);
    }

    /** Commits the statements as one source transaction, and applies it. */
    void apply(CdcSync sync, String statements) {
        source.execute("BEGIN TRANSACTION; " + statements + "; COMMIT;");
        assertThat(catchUp(sync).outcome()).as(statements).isEqualTo(SyncResult.Outcome.CAUGHT_UP);
        assertThat(sync.verify()).as(statements).isEmpty();
    }

    SyncResult catchUp(CdcSync sync) {
        source.mark();
        source.awaitCapture();
        SyncResult result = sync.runOnce();
        return result.outcome() == SyncResult.Outcome.LOAD_SETTLING ? catchUp(sync) : result;
    }

    /** The message with which a run fails. */
    String stop(CdcSync sync, CdcException.Code code) {
        CdcException failure = catchThrowableOfType(CdcException.class, () -> catchUp(sync));
        assertThat(failure).as("the run's failure").isNotNull();
        assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
        assertThat(failure).hasMessageNotContaining(TargetCase.SECRET);
        return failure.getMessage();
    }

    List<DriftFinding> drift(CdcTable<?, ?> table) {
        return DriftCheck.run(source.dataSource(), connections(), table).findings().stream()
                .filter(finding -> finding.kind().name().startsWith("TARGET_"))
                .toList();
    }

    /** Runs what a migration's script would have for the target, and returns the remedies that it leaves to the user. */
    List<String> migrate(CdcTable<?, ?> table) {
        TargetComparison comparison = Inspection.of(
                        source.dataSource(),
                        List.of(EntityMapping.of(table).spec()),
                        Optional.of(connections()),
                        List.of(ReplicaSpec.of(table)))
                .targets()
                .get(0);
        List<String> left = new ArrayList<>();
        for (DriftFinding finding : comparison.findings()) {
            comparison
                    .statements(finding)
                    .ifPresentOrElse(all -> all.forEach(target::execute), () -> left.add(finding.remedy()));
        }
        return left;
    }

    /** A source query with one column, {@code n}, from 1 on. */
    static String numbers(int rows) {
        return TargetCase.many() + " WHERE n <= " + rows;
    }
}
