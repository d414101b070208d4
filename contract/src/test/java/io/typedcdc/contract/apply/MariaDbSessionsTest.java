package io.typedcdc.contract.apply;

import static io.typedcdc.contract.engine.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.typedcdc.CdcControl;
import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSync;
import io.typedcdc.Change;
import io.typedcdc.ChangeReader;
import io.typedcdc.ProcessingRange;
import io.typedcdc.contract.engine.SqlRunner;
import io.typedcdc.spring.StarterTarget;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No setting of a MariaDB session or driver changes what is stored, and a pool gets its connections back as they were. */
class MariaDbSessionsTest extends MariaDbCase {
    private static final String SETTINGS =
            "SELECT CONCAT_WS(' ', @@sql_mode, @@unique_checks, @@foreign_key_checks, @@sql_safe_updates, @@sql_select_limit,"
                    + " @@time_zone, @@character_set_client, @@tx_isolation, @@innodb_lock_wait_timeout, @@max_statement_time, @@idle_transaction_timeout)";

    private static final String AWKWARD_ROWS =
            "INSERT INTO item VALUES (0, N'', 0), (1, N'\\''); -- ? \\', 1), (2, N'😀', 2)";

    @ParameterizedTest
    @CsvSource({"true, ''", "false, 'NO_BACKSLASH_ESCAPES,EMPTY_STRING_IS_NULL,ANSI'"})
    void aPoolsSettingsAndAHandlersChangeNothingAndAreKept(boolean starter, String mode) {
        install(Item.DDL + "; " + AWKWARD_ROWS, ITEMS);
        script(
                "CREATE TABLE item (id int AUTO_INCREMENT PRIMARY KEY, name varchar(40), qty int UNIQUE); CREATE TABLE seen (id int AUTO_INCREMENT PRIMARY KEY)");
        options = "&jdbcCompliantTruncation=false&sessionVariables=sql_mode='" + mode + "'";
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(connections());
            pool.setMaximumPoolSize(1);
            pool.setConnectionInitSql(
                    "SET unique_checks = 0, sql_safe_updates = 1, sql_select_limit = 1, time_zone = '+05:00'");
            Object before = new SqlRunner(pool).scalar(SETTINGS);
            try (CdcSync sync = sync(ITEMS)
                    .target(starter ? StarterTarget.around(pool) : pool)
                    .onChange(ITEMS, (change, connection) -> {
                        execute(connection, "INSERT INTO seen VALUES (0)");
                        execute(
                                connection,
                                "SET NAMES utf8mb3, sql_mode = 'EMPTY_STRING_IS_NULL', foreign_key_checks = 0");
                    })
                    .build()) {
                catchUp(sync);
                apply(sync, "DELETE FROM item WHERE id = 0");
                apply(sync, "DELETE FROM item; " + AWKWARD_ROWS);
            }
            assertThat(new SqlRunner(pool).scalar(SETTINGS)).isEqualTo(before);
        }
        assertThat(target.query("SELECT * FROM item ORDER BY id"))
                .isEqualTo(source.query("SELECT * FROM item ORDER BY id"));
        assertThat(target.column("SELECT id FROM seen")).hasSizeGreaterThan(5).doesNotContain(0L);
    }

    @Test
    void theDriversFastSettingsStoreTheSame() {
        options =
                "&useServerPrepStmts=true&rewriteBatchedStatements=true&useBulkStmts=true&useAffectedRows=true&tinyInt1isBit=false";
        install(
                Item.DDL + "; " + AWKWARD_ROWS + "; INSERT INTO item SELECT 2 + n, N'a', 2 + n FROM " + numbers(300),
                ITEMS);
        script("CREATE TABLE item (id int PRIMARY KEY, name varchar(40), qty int UNIQUE)");
        try (CdcSync sync = sync(ITEMS).build()) {
            catchUp(sync);
            apply(sync, "UPDATE item SET qty = qty + 1");
            apply(sync, "UPDATE item SET name = NULL WHERE id < 5; DELETE FROM item WHERE id > 9");
        }
    }

    @Test
    void anApplierIsStrictOnALaxConnectionAndLeavesItLax() throws SQLException {
        install(Item.DDL, ITEMS);
        source.execute("INSERT INTO item VALUES (1, N'a', 1)");
        source.awaitCapture();
        script("CREATE TABLE item (id int PRIMARY KEY, name varchar(40), qty int, own date NOT NULL)");
        ChangeReader<Item, ItemCdc.Key> reader = ItemCdc.reader(source.dataSource());
        try (Connection connection = connections().getConnection();
                Stream<Change<Item, ItemCdc.Key>> changes = reader.allChanges(reader.availableRange())) {
            execute(connection, "SET sql_mode = ''");
            assertThatThrownBy(() -> ITEMS.applier().apply(connection, changes)).hasMessageContaining("column own");
            execute(connection, "INSERT INTO item (id) VALUES (2)");
        }
        assertThat(target.column("SELECT id FROM item")).containsExactly(2L);
    }

    @Test
    void aConnectionWithoutUnicodeIsRefused() {
        install(Item.DDL, ITEMS);
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(connections());
            pool.setConnectionInitSql("SET NAMES utf8mb3");
            try (CdcSync sync = sync(ITEMS).target(pool).build()) {
                assertThat(stop(sync, Code.TARGET_UNSUITABLE)).contains("utf8mb4");
            }
        }
    }

    @Test
    void textIsNeverStoredWithTheWrongEscapes() {
        install(Item.DDL + "; " + AWKWARD_ROWS, ITEMS);
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(connections());
            pool.setConnectionInitSql("SET sql_mode = 'NO_BACKSLASH_ESCAPES'");
            try (CdcSync sync = sync(ITEMS).target(pool).createMissingTables().build()) {
                if (scheme.equals("jdbc:mysql:")) {
                    assertThat(stop(sync, Code.TARGET_UNSUITABLE)).contains("sessionVariables");
                } else {
                    apply(sync, "UPDATE item SET qty = 5");
                }
            }
        }
    }

    @Test
    void aHandlersDdlCommitsAndIsNoticed() {
        install(Item.DDL, ITEMS);
        AtomicBoolean creates = new AtomicBoolean(true);
        try (CdcSync sync = sync(ITEMS)
                .createMissingTables()
                .onChange(
                        ITEMS,
                        (change, connection) ->
                                execute(connection, creates.getAndSet(false) ? "CREATE TABLE made (id int)" : "DO 0"))
                .build()) {
            catchUp(sync);
            source.execute("INSERT INTO item VALUES (1, N'a', 1)");
            stop(sync, Code.HANDLER_FAILED);
            String message = stop(sync, Code.HANDLER_FAILED);
            assertThat(message).contains("DDL commits too");
            script(message.substring(message.indexOf("UPDATE `")));
            apply(sync, "INSERT INTO item VALUES (2, N'b', 2)");
        }
    }

    @Test
    void noTableIsCreatedInsideACallersTransaction() throws SQLException {
        install(Item.DDL, ITEMS);
        source.heartbeat();
        script(Item.COPY_DDL);
        CdcControl job = CdcControl.of("nightly", source.dataSource(), connections(), ITEMS);
        job.markCdcStart();
        ProcessingRange range = job.getProcessingRange().orElseThrow();
        script("DROP TABLE cdc_states");
        try (Connection connection = connections().getConnection()) {
            connection.setAutoCommit(false);
            execute(connection, "INSERT INTO item VALUES (1, 'a', 1)");
            assertThatThrownBy(() -> job.markProcessedRange(range, connection)).isInstanceOf(CdcException.class);
            connection.rollback();
        }
        assertThat(target.query("SELECT * FROM item")).isEmpty();
    }

    @Test
    void eachMissingRightComesWithAGrantThatWorks() {
        install(Item.DDL + "; INSERT INTO item VALUES (1, N'a', 1)", ITEMS);
        script(Item.COPY_DDL);
        DataSource limited = target.asNewUser();
        try (CdcSync sync = sync(ITEMS).target(limited).build()) {
            String message = stop(sync, Code.ACCESS_DENIED);
            script(message.substring(message.indexOf("GRANT ")));
        }
        try (CdcSync sync = sync(ITEMS).target(limited).build()) {
            catchUp(sync);
        }
        assertThat(target.query("SELECT * FROM item")).containsExactly(row(1, "a", 1));
    }
}
