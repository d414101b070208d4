package io.typedcdc.contract.batch;

import static io.typedcdc.contract.engine.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcConsumer;
import io.typedcdc.CdcControl;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcPurge;
import io.typedcdc.CdcSync;
import io.typedcdc.contract.apply.Item;
import io.typedcdc.contract.apply.ItemCdc;
import io.typedcdc.contract.apply.TargetKind;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** Purging change rows behind the slowest consumer. */
class PurgeTest extends JobCase {
    private static final String KEPT = "SELECT id FROM cdc.dbo_item_CT ORDER BY id";

    @Test
    void keepsWhatTheSlowestConsumerNeeds() {
        target.execute(Item.COPY_DDL);
        List<CdcConsumer> consumers = List.of(job, CdcConsumer.sync("copy", target.dataSource()));
        try (CdcSync sync = sync(ItemCdc.TABLE).build()) {
            catchUp(sync);
            job.markCdcStart();
            commit("DELETE FROM item WHERE id = 1");
            source.mark();
            job.markProcessedRange(nextRange());
            commit("DELETE FROM item WHERE id = 2");
            catchUp(sync);

            assertThat(CdcPurge.run(source.dataSource(), consumers, ItemCdc.TABLE))
                    .isEqualTo(job.passed());
            assertThat(source.column(KEPT)).isEqualTo(row(2));
            assertThat(CdcPurge.run(source.dataSource(), consumers, ItemCdc.TABLE))
                    .isEmpty();
            assertThat(keysIn(nextRange())).containsExactly(2);
            catchUp(sync);
        }
    }

    @Test
    void keepsWhatAnUnlistedSyncOrJobInTheTargetNeeds() {
        target.execute(Item.COPY_DDL);
        CdcControl loading = job("loading");
        try (CdcSync sync = sync(ItemCdc.TABLE).build()) {
            catchUp(sync);
            commit("DELETE FROM item WHERE id = 1");
            source.mark();
            loading.markInitialLoadStart();
            commit("DELETE FROM item WHERE id = 2");
            source.mark();
            job.markCdcStart();

            CdcPurge.run(source.dataSource(), List.of(job), ItemCdc.TABLE);
            assertThat(source.column(KEPT)).isEqualTo(row(1, 2));

            catchUp(sync);
            CdcPurge.run(source.dataSource(), List.of(CdcConsumer.sync("copy", target.dataSource())), ItemCdc.TABLE);
            assertThat(source.column(KEPT)).isEqualTo(row(2));
        }
    }

    @Test
    void keepsWhatAnUnlistedJobInAStateTableOfAnotherNameNeeds() {
        // In MariaDB another schema is another database.
        assumeTarget(TargetKind.SQL_SERVER, TargetKind.H2, TargetKind.POSTGRES);
        job("hourly").inTable(target.spareSchema(), "progress").markCdcStart();

        assertThat(keptAfterPurging(job)).isEqualTo(row(1, 2));
    }

    @Test
    void keepsWhatAnUnlistedJobNeedsThatBeginsItsRangeDuringThePurge() {
        job.markCdcStart();
        commit("DELETE FROM item WHERE id = 1");
        source.mark();
        job("listed").markCdcStart();
        AtomicInteger connections = new AtomicInteger();
        DataSource states = new DelegatingDataSource(target.dataSource()) {
            @Override
            public Connection getConnection() throws SQLException {
                // The first is for the listed job's position, and the second for the search.
                if (connections.incrementAndGet() == 2) {
                    commit("DELETE FROM item WHERE id = 2");
                    nextRange();
                }
                return super.getConnection();
            }
        };

        CdcPurge.run(
                source.dataSource(),
                List.of(CdcControl.of("listed", source.dataSource(), states, ItemCdc.TABLE)),
                ItemCdc.TABLE);

        assertThat(source.column(KEPT)).isEqualTo(row(1, 2));
    }

    @Test
    void keepsWhatAnUnlistedPackageNeeds() {
        storeState("TFEND/CS/" + head() + "/");

        assertThat(keptAfterPurging(job("listed"))).isEqualTo(row(1, 2));
    }

    @Test
    void aTableOfAnotherKindThatIsCalledLikeAStateTableIsPassedOver() {
        assumeTarget(TargetKind.SQL_SERVER, TargetKind.H2);
        target.execute("CREATE SCHEMA elsewhere");
        target.execute("CREATE TABLE elsewhere.cdc_states (code char(2) PRIMARY KEY, name varchar(40))");

        assertThat(keptAfterPurging(job)).isEmpty();
    }

    @Test
    void aStateTableThatMayNotBeReadHidesNoOtherJob() {
        assumeTarget(TargetKind.H2);
        job("secret").inTable(target.spareSchema(), "cdc_states").markCdcStart();
        job("slow").markCdcStart();
        DataSource limited = target.asNewUser();
        target.execute("GRANT ALL ON \"cdc_states\", \"typed_cdc_jobs\" TO " + target.user());

        assertThat(keptAfterPurging(CdcControl.of("listed", source.dataSource(), limited, ItemCdc.TABLE)))
                .isEqualTo(row(1, 2));
    }

    /** Deletes both rows, and purges behind a job that has passed that. */
    private List<Object> keptAfterPurging(CdcControl listed) {
        commit("DELETE FROM item");
        source.mark();
        listed.markCdcStart();
        CdcPurge.run(source.dataSource(), List.of(listed), ItemCdc.TABLE);
        return source.column(KEPT);
    }

    @Test
    void doesNotWaitForAJobThatHasLostChangesOrReadsACopyOfTheSource() {
        job("lost").markCdcStart();
        commit("INSERT INTO item VALUES (3, N'c', 3)");
        source.purgeThrough(ItemCdc.TABLE.captureInstance());
        job("elsewhere").markCdcStart();
        target.execute(
                "UPDATE \"typed_cdc_jobs\" SET \"details\" = REPLACE(\"details\", 'position.time=2', 'position.time=1') WHERE \"name\" = 'elsewhere'");
        commit("DELETE FROM item");
        source.mark();
        job.markCdcStart();

        CdcPurge.run(source.dataSource(), List.of(job), ItemCdc.TABLE);

        assertThat(source.column(KEPT)).isEmpty();
    }

    @Test
    void refusesUnlessEveryConsumerAnswersAndHasLoaded() {
        commit("DELETE FROM item");
        source.mark();
        job.markCdcStart();
        CdcControl loading = job("loading");
        loading.markInitialLoadStart();
        DataSource down = (DataSource) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {DataSource.class}, (proxy, method, arguments) -> {
                    throw new SQLException("Connection refused", "08001");
                });

        assertFails(
                Code.INVALID_ARGUMENT,
                "no consumer",
                () -> CdcPurge.run(source.dataSource(), List.of(), ItemCdc.TABLE));
        assertFails(Code.INVALID_ARGUMENT, "consumer loading", () -> purgeWith(loading));
        assertFails(
                Code.NOT_INSTALLED,
                "consumer misspelt",
                () -> purgeWith(CdcConsumer.sync("misspelt", target.dataSource())));
        assertFails(Code.DATABASE, "consumer far", () -> purgeWith(CdcConsumer.sync("far", down)));
        assertThat(source.column(KEPT)).isEqualTo(row(1, 2));
    }

    @Test
    void refusesWhileASyncIsLoading() {
        target.execute("CREATE TABLE item (id int PRIMARY KEY, name varchar(40), qty int CHECK (qty < 2))");
        job.markCdcStart();
        try (CdcSync sync = sync(ItemCdc.TABLE).windowSize(1).build()) {
            assertStops(sync, Code.VALUE_REJECTED);
        }
        assertFails(
                Code.INVALID_ARGUMENT, "still loading", () -> purgeWith(CdcConsumer.sync("copy", target.dataSource())));
    }

    private void purgeWith(CdcConsumer other) {
        CdcPurge.run(source.dataSource(), List.of(job, other), ItemCdc.TABLE);
    }
}
