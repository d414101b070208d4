package io.typedcdc.contract.generator;

import static io.typedcdc.contract.engine.Rows.row;
import static io.typedcdc.contract.engine.TestDatabase.literal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcWrappers;
import io.typedcdc.contract.engine.ContractTest;
import io.typedcdc.contract.engine.SqlFailure;
import io.typedcdc.contract.engine.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The wrappers as a T-SQL caller sees them. */
@ContractTest
class WrappersTest {
    /** Its members are in another order than the table's columns, and leave one out. */
    @CdcEntity(table = "Members")
    @CdcWrappers(simple = "uf_Members")
    record Member(
            @CdcKey int id,

            @CdcColumn(sqlType = "varchar(2)", updateFlag = true)
            String status,

            @CdcColumn(sqlType = "varchar(50)", updateFlag = true)
            String name) {}

    @CdcEntity(table = "Members")
    @CdcWrappers(
            schema = "etl",
            allChanges = "AllMembers",
            netChanges = "NetMembers",
            closedHighEndPoint = false,
            simple = "SimpleMembers",
            simpleWithLsnAndMask = true)
    record OpenMember(@CdcKey int id) {}

    static final String TABLE =
            "CREATE TABLE dbo.Members (id int PRIMARY KEY, city varchar(50), name varchar(50), status varchar(2))";

    private static final String ALL = "dbo.fn_all_changes_dbo_Members";
    private static final String NET = "dbo.fn_net_changes_dbo_Members";

    private final TestDatabase db;
    private final LocalDateTime beforeCapture;
    private final LocalDateTime start;

    WrappersTest(TestDatabase db) {
        this.db = db;
        db.execute(TABLE);
        db.execute("INSERT INTO dbo.Members VALUES (1, 'x', 'Ann', 'A'), (2, 'x', 'Bob', 'A'), (3, 'x', 'Cy', 'A')");
        beforeCapture = db.mark();
        db.execute(Generated.install(Member.class));
        db.execute(Generated.install(OpenMember.class));
        db.heartbeat();
        start = db.mark();
    }

    static void change(TestDatabase db) {
        db.execute("INSERT INTO dbo.Members VALUES (4, 'x', 'Di', 'A')");
        db.execute("UPDATE dbo.Members SET status = 'B' WHERE id = 1");
        db.execute("DELETE FROM dbo.Members WHERE id = 2");
        db.execute("UPDATE dbo.Members SET name = 'Dee' WHERE id = 4");
        db.execute("INSERT INTO dbo.Members VALUES (5, 'x', 'Ed', 'A')");
        db.execute("DELETE FROM dbo.Members WHERE id = 5");
        db.awaitCapture();
    }

    @Test
    void columnsAreMicrosoftsInMicrosoftsOrder() throws SQLException {
        assertThat(labels(ALL + "(NULL, NULL, N'all')"))
                .isEqualToIgnoringCase(
                        "__CDC_STARTLSN __CDC_SEQVAL id status name __CDC_OPERATION status_uflag name_uflag");
        assertThat(labels(NET + "(NULL, NULL, N'all')"))
                .isEqualToIgnoringCase("id status name __CDC_OPERATION status_uflag name_uflag");
        assertThat(labels("dbo.uf_Members(NULL, NULL)")).isEqualToIgnoringCase("id status name CDC_OPERATION");
    }

    @Test
    void allChanges() {
        change(db);

        assertThat(all("N'all'"))
                .containsExactly(
                        row(4, "A", "Di", "I", null, null),
                        row(1, "B", "Ann", "UN", true, false),
                        row(2, "A", "Bob", "D", null, null),
                        row(4, "A", "Dee", "UN", false, true),
                        row(5, "A", "Ed", "I", null, null),
                        row(5, "A", "Ed", "D", null, null))
                .isEqualTo(all("DEFAULT"));
    }

    @Test
    void allChangesWithOldValues() {
        change(db);

        assertThat(all("N'all update old'"))
                .hasSize(8)
                .containsSequence(List.of(row(1, "A", "Ann", "UO", null, null), row(1, "B", "Ann", "UN", true, false)));
    }

    @Test
    void positionsAreThoseOfTheChangeTable() {
        change(db);

        assertThat(db.query("SELECT __CDC_STARTLSN, __CDC_SEQVAL FROM " + ALL + "(NULL, NULL, N'all update old')"))
                .containsExactlyInAnyOrderElementsOf(
                        db.query("SELECT [__$start_lsn], [__$seqval] FROM cdc.dbo_Members_CT"));
    }

    @Test
    void netChangesInEachMode() {
        change(db);

        assertThat(net("all"))
                .containsExactly(
                        row(1, "B", "Ann", "UN", null, null),
                        row(2, "A", "Bob", "D", null, null),
                        row(4, "A", "Dee", "I", null, null));
        assertThat(net("all with mask"))
                .containsExactly(
                        row(1, "B", "Ann", "UN", true, false),
                        row(2, "A", "Bob", "D", null, null),
                        row(4, "A", "Dee", "I", null, null));
        assertThat(net("all with merge"))
                .containsExactly(
                        row(1, "B", "Ann", "M", null, null),
                        row(2, "A", "Bob", "D", null, null),
                        row(4, "A", "Dee", "M", null, null));
    }

    @Test
    void simpleForm() {
        change(db);

        assertThat(db.query("SELECT * FROM dbo.uf_Members(" + literal(start) + ", NULL) ORDER BY id"))
                .containsExactly(row(1, "B", "Ann", "U"), row(2, "A", "Bob", "D"), row(4, "A", "Dee", "I"));
        assertThat(db.query("SELECT * FROM etl.SimpleMembers(NULL, NULL) WHERE id = 1"))
                .containsExactly(row(
                        1,
                        "U",
                        db.scalar("SELECT [__$start_lsn] FROM cdc.dbo_Members_CT"
                                + " WHERE id = 1 AND [__$operation] = 4"),
                        "0x08"));
    }

    static Stream<String> functions() {
        return Stream.of(
                ALL + "(%s, %s, N'all')",
                NET + "(%s, %s, N'all')",
                "dbo.uf_Members(%s, %s)",
                "etl.AllMembers(%s, %s, N'all')",
                "etl.NetMembers(%s, %s, N'all')",
                "etl.SimpleMembers(%s, %s)");
    }

    @ParameterizedTest
    @MethodSource("functions")
    void boundsAndEmptyWindows(String function) {
        LocalDateTime first = insertAndGetCommitTime(10);
        LocalDateTime between = db.mark();
        LocalDateTime second = insertAndGetCommitTime(11);
        LocalDateTime end = db.mark();
        boolean closed = function.startsWith("dbo");

        assertThat(ids(function, null, null)).containsExactly(10L, 11L);
        assertThat(ids(function, null, between)).containsExactly(10L);
        assertThat(ids(function, between, null)).containsExactly(11L);
        assertThat(ids(function, between, between)).isEmpty();
        assertThat(ids(function, first, first)).isEmpty();
        assertThat(ids(function, end, null)).isEmpty();
        // A commit on a boundary is in exactly one of the two windows that meet there.
        assertThat(ids(function, start, first)).isEqualTo(closed ? List.of(10L) : List.of());
        assertThat(ids(function, first, second)).containsExactly(closed ? 11L : 10L);
        assertThat(ids(function, second, end)).isEqualTo(closed ? List.of() : List.of(11L));
    }

    @ParameterizedTest
    @MethodSource("functions")
    void boundsOutOfRangeRaise313(String function) {
        insertAndGetCommitTime(10);
        LocalDateTime end = db.mark();
        LocalDateTime future = end.plusDays(1);

        assert313(() -> ids(function, beforeCapture, end));
        assert313(() -> ids(function, beforeCapture, beforeCapture));
        assert313(() -> ids(function, start, future));
        assert313(() -> ids(function, future, null));
        assert313(() -> ids(function, end, start));
    }

    @ParameterizedTest
    @MethodSource("functions")
    void afterCleanupTheWindowStartsAtTheFloor(String function) {
        insertAndGetCommitTime(10);
        db.purgeThrough("dbo_Members");
        var floor =
                (LocalDateTime) db.scalar("SELECT sys.fn_cdc_map_lsn_to_time(sys.fn_cdc_get_min_lsn('dbo_Members'))");
        insertAndGetCommitTime(11);

        assert313(() -> ids(function, start, null));
        assertThat(ids(function, null, null)).containsExactly(11L);
        assertThat(ids(function, floor, null)).containsExactly(11L);
        assertThat(ids(function, floor, floor)).isEmpty();
        assertThat(ids(function, null, floor)).isEmpty();
    }

    /** Cleanup cannot be timed to fall inside a call, so the wrapper is edited to have got past both checks before it. */
    @Test
    void cleanupDuringTheReadRaises313() {
        insertAndGetCommitTime(10);
        String floor = "sys.fn_cdc_get_min_lsn(N'dbo_Members')";
        String bound = "SET @min_lsn = " + floor;
        String read = "(@from_lsn, @to_lsn, @row_filter_option)";
        for (String function : List.of(ALL, NET)) {
            String definition = (String)
                    db.scalar("SELECT definition FROM sys.sql_modules WHERE object_id = OBJECT_ID('" + function + "')");
            assertThat(definition).contains(bound, read);
            db.execute("DROP FUNCTION " + function);
            db.execute(definition
                    .replace(bound, "SET @min_lsn = " + db.scalar("SELECT " + floor))
                    .replaceFirst(Pattern.quote(read), read.replace("@from_lsn", floor)));
        }
        assertThat(ids(ALL + "(%s, %s, N'all')", null, null)).containsExactly(10L);

        db.purgeThrough("dbo_Members");

        assert313(() -> ids(ALL + "(%s, %s, N'all')", null, null));
        assert313(() -> ids(NET + "(%s, %s, N'all')", null, null));
    }

    @Test
    void unknownOptionRaises313() {
        change(db);

        assert313(() -> all("N'all with merge'"));
        assert313(() -> net("all update old"));
    }

    private List<List<Object>> all(String option) {
        return db.query(
                "SELECT id, status, name, __CDC_OPERATION, status_uflag, name_uflag FROM " + ALL + "(" + literal(start)
                        + ", NULL, " + option + ") ORDER BY __CDC_STARTLSN, __CDC_SEQVAL, __CDC_OPERATION DESC");
    }

    private List<List<Object>> net(String option) {
        return db.query("SELECT * FROM " + NET + "(" + literal(start) + ", NULL, N'" + option + "') ORDER BY id");
    }

    private List<Object> ids(String function, LocalDateTime from, LocalDateTime to) {
        return db.column("SELECT id FROM "
                + function.formatted(from == null ? "NULL" : literal(from), to == null ? "NULL" : literal(to))
                + " ORDER BY id");
    }

    private LocalDateTime insertAndGetCommitTime(int id) {
        db.mark();
        db.execute("INSERT INTO dbo.Members (id) VALUES (" + id + ")");
        db.mark();
        return (LocalDateTime)
                db.scalar("SELECT sys.fn_cdc_map_lsn_to_time([__$start_lsn]) FROM cdc.dbo_Members_CT WHERE id = " + id);
    }

    private String labels(String call) throws SQLException {
        try (Connection connection = db.dataSource().getConnection();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT * FROM " + call)) {
            StringJoiner labels = new StringJoiner(" ");
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                labels.add(rows.getMetaData().getColumnLabel(i));
            }
            return labels.toString();
        }
    }

    private static void assert313(Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        SqlFailure.class,
                        failure ->
                                assertThat(failure.number()).as("%s", failure).isEqualTo(313));
    }
}
