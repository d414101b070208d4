package io.typedcdc.contract.outage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSync;
import io.typedcdc.Change;
import io.typedcdc.ChangeReader;
import io.typedcdc.contract.apply.TargetCase;
import io.typedcdc.contract.apply.TargetKind;
import io.typedcdc.contract.engine.Capability;
import io.typedcdc.contract.sync.Tap;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** What a failure says, and whether it is tried again. */
class FailureReportsTest extends TargetCase {
    @BeforeEach
    void createTables() {
        install("CREATE TABLE beat (id int PRIMARY KEY, v varchar(20) NOT NULL)", BeatCdc.TABLE);
        target.execute("CREATE TABLE beat (id int PRIMARY KEY, v varchar(20) NOT NULL)");
    }

    private void trigger(String when, String body) {
        target.execute("CREATE FUNCTION guard() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN " + body
                + "; RETURN NEW; END $$;" + " CREATE " + when + " FOR EACH ROW EXECUTE FUNCTION guard()");
    }

    private AbstractStringAssert<?> assertStopsOnTheSecret(CdcSync.Builder builder, Code code) {
        try (CdcSync sync = builder.build()) {
            loadAndSettle(sync);
            commit("INSERT INTO beat VALUES (1, 'a'), (2, '" + SECRET + "'), (3, 'c'), (4, 'd')");
            return assertStops(sync, code);
        }
    }

    @Test
    void aRefusalAtTheCommitNamesTheConstraintAndNoValue() {
        assumeTarget(TargetKind.POSTGRES);
        target.execute(
                "CREATE TABLE seen (v text, CONSTRAINT once UNIQUE (v) INITIALLY DEFERRED); INSERT INTO seen VALUES ('"
                        + SECRET + "')");

        assertStopsOnTheSecret(
                        sync().onChange(BeatCdc.TABLE, (change, connection) -> {
                            try (PreparedStatement insert =
                                    connection.prepareStatement("INSERT INTO seen VALUES (?)")) {
                                insert.setString(
                                        1,
                                        ((Change.Insert<Beat, BeatCdc.Key>) change)
                                                .row()
                                                .v());
                                insert.execute();
                            }
                        }),
                        Code.DATABASE)
                .contains("commit", "constraint once");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "RAISE EXCEPTION 'no %', NEW.v",
                "RAISE EXCEPTION 'no %', NEW.v USING ERRCODE = '23505'",
                "PERFORM CAST(NEW.v AS int)",
                "EXECUTE 'SELECT ' || NEW.v"
            })
    void anErrorInATriggerNamesItsFunctionAndNoValue(String statement) {
        assumeTarget(TargetKind.POSTGRES);
        trigger("TRIGGER guard BEFORE INSERT ON beat", "IF NEW.id = 2 THEN " + statement + "; END IF");

        assertStopsOnTheSecret(sync(BeatCdc.TABLE), Code.VALUE_REJECTED).contains("id=2", "in function guard");
    }

    @Test
    void anErrorOfTheServerComesInWords() {
        assumeTarget(TargetKind.POSTGRES);
        target.execute("CREATE UNIQUE INDEX ON beat ((1 / (id - 2)))");

        assertStopsOnTheSecret(sync(BeatCdc.TABLE), Code.VALUE_REJECTED).contains("id=2", "a value does not suit");
    }

    @Test
    void aTriggerThatEndsTheTransactionInMidBatchIsWhatIsReported() {
        assumeTarget(TargetKind.SQL_SERVER);
        source.assume(Capability.TRIGGERS);
        target.execute("""
                CREATE TRIGGER guard ON beat AFTER INSERT AS
                IF EXISTS (SELECT 1 FROM inserted WHERE id = 2) THROW 50001, 'no', 1;""");

        assertStopsOnTheSecret(sync(BeatCdc.TABLE), Code.VALUE_REJECTED)
                .contains("id=2", "50001")
                .doesNotContain("savepoint");
    }

    @Test
    void aSessionThatEndsInTheMiddleOfACopyIsTriedAgain() {
        assumeTarget(TargetKind.POSTGRES);
        target.execute("""
                CREATE SEQUENCE calls;
                CREATE FUNCTION survives() RETURNS boolean LANGUAGE sql
                    AS 'SELECT CASE nextval(''calls'') WHEN 5 THEN pg_terminate_backend(pg_backend_pid()) ELSE true END';
                ALTER TABLE beat ADD CHECK (survives())""");
        source.execute("INSERT INTO beat SELECT n + 1000 * m, 'aaaaaaaaaaaaaaaaaaaa' FROM " + many()
                + " CROSS JOIN (VALUES (0), (1), (2), (3), (4), (5), (6), (7)) more (m)");
        List<CdcException> failures = new ArrayList<>();
        try (CdcSync sync = sync(BeatCdc.TABLE)
                .onProgress(status -> status.failure().ifPresent(failures::add))
                .build()) {
            catchUp(sync);
        }
        assertSameRows("beat");
        assertThat(failures).singleElement().matches(CdcException::isTransient);
    }

    /** As mssql-jdbc reports a connection that it has found broken: with no state and no number. */
    private static DataSource breaking(DataSource dataSource, String sql, boolean dies) {
        AtomicBoolean done = new AtomicBoolean();
        return new DelegatingDataSource(dataSource) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection real = super.getConnection();
                return Tap.of(new SingleConnectionDataSource(real, false), call -> {
                            if (!call.done()
                                    && call.method().startsWith("execute")
                                    && call.sql().contains(sql)
                                    && !done.getAndSet(dies)) {
                                if (dies) {
                                    real.close();
                                }
                                throw new SQLException("Nobody has seen this error before");
                            }
                        })
                        .getConnection();
            }
        };
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anUnknownErrorIsTriedAgainIfItLeftTheConnectionDead(boolean inHandler) {
        source.execute("INSERT INTO beat VALUES (1, 'a')");
        List<CdcException> failures = new ArrayList<>();
        try (CdcSync sync = sync(BeatCdc.TABLE)
                .target(breaking(
                        target.dataSource(),
                        inHandler ? "SELECT 42" : kind == TargetKind.H2 ? "VALUES (?, ?)" : "typed_cdc_1",
                        true))
                .onChange(BeatCdc.TABLE, (change, connection) -> {
                    try (Statement statement = connection.createStatement()) {
                        statement.execute("SELECT 42");
                    }
                })
                .onProgress(status -> status.failure().ifPresent(failures::add))
                .build()) {
            catchUp(sync);
        }
        assertSameRows("beat");
        assertThat(failures).singleElement().matches(CdcException::isTransient);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReaderTellsWhetherToTryAgain(boolean dies) {
        ChangeReader<Beat, BeatCdc.Key> reader =
                BeatCdc.reader(breaking(source.dataSource(), "fn_cdc_get_max_lsn", dies));

        CdcException failure = catchThrowableOfType(CdcException.class, reader::availableRange);

        assertThat(failure.isTransient()).isEqualTo(dies);
    }

    @Test
    void anExceptionThatIsItsOwnCauseStopsTheSyncLikeAnyOther() {
        source.execute("INSERT INTO beat VALUES (1, 'a')");
        try (CdcSync sync = sync().onChange(BeatCdc.TABLE, (change, connection) -> {
                    Exception failure = new Exception();
                    throw (Exception) failure.initCause(new Exception(failure));
                })
                .build()) {
            source.awaitCapture();
            CdcException failure = catchThrowableOfType(CdcException.class, sync::runOnce);

            assertThat(failure.code()).isEqualTo(Code.HANDLER_FAILED);
            assertThat(failure.isTransient()).isFalse();
        }
    }
}
