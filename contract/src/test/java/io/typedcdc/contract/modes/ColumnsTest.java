package io.typedcdc.contract.modes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcNaming;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.DriftCheck;
import io.typedcdc.Replica;
import io.typedcdc.contract.apply.TargetKind;
import io.typedcdc.contract.engine.Capability;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;

/** Columns that are renamed, left out, masked or added. */
class ColumnsTest extends ModeCase {
    private static final byte[] KEY = "0123456789abcdef".getBytes(StandardCharsets.UTF_8);
    private static final CdcTable<Customer, ColumnsTest_CustomerCdc.Key> CUSTOMERS = ColumnsTest_CustomerCdc.TABLE;
    private static final Replica<Customer, ColumnsTest_CustomerCdc.Key> HIDING = Replica.of(CUSTOMERS)
            .targetNaming(CdcNaming.SNAKE_CASE)
            .leaveOut(ColumnsTest_CustomerCdc.Columns.CARD)
            .mask(ColumnsTest_CustomerCdc.Columns.PHONE, phone -> "***" + phone.substring(phone.length() - 2))
            .hash(ColumnsTest_CustomerCdc.Columns.MAIL, KEY);

    @CdcEntity(table = "Key Customer")
    record Customer(
            @CdcColumn(name = "Card", sqlType = "nvarchar(20)")
            String card,

            @CdcKey @CdcColumn(name = "CustomerID") int id,

            @CdcColumn(name = "Home Phone", sqlType = "nvarchar(20)")
            String phone,

            @CdcColumn(name = "EMail", sqlType = "nvarchar(20)")
            String mail) {}

    @CdcEntity(table = "twins")
    record Twins(
            @CdcKey @CdcColumn(name = "PartNo") int one,
            @CdcColumn(name = "part_no") int other) {}

    private void installCustomers() {
        install(
                "CREATE TABLE [Key Customer] (Card nvarchar(20), CustomerID int PRIMARY KEY, [Home Phone] nvarchar(20), EMail nvarchar(20));"
                        + " INSERT INTO [Key Customer] VALUES ('s3cr3t1', 1, 's3cr3t12', 's3cr3t@a  '), (NULL, 2, NULL, NULL)",
                CUSTOMERS);
    }

    @Test
    void aNamingConvertsAllNamesButThoseThatWereGiven() {
        installCustomers();
        Replica<?, ?> named =
                Replica.of(CUSTOMERS).into("Given").column(ColumnsTest_CustomerCdc.Columns.MAIL, "Address");
        try (CdcSync sync = sync(CUSTOMERS)
                .replicate(named)
                .targetNaming(CdcNaming.SNAKE_CASE)
                .createMissingTables()
                .build()) {
            catchUp(sync);

            assertThat(query("SELECT [card], [customer_id], [home_phone], [e_mail] FROM [key_customer]"))
                    .hasSize(2);
            assertThat(query("SELECT [customer_id], [Address] FROM [Given]")).hasSize(2);
            assertThat(sync.verify()).isEmpty();
        }
    }

    @Test
    void twoNamesThatBecomeOneAreRefusedUntilOneIsGiven() {
        install(
                "CREATE TABLE twins (PartNo int PRIMARY KEY, part_no int NOT NULL); INSERT INTO twins VALUES (1, 2)",
                ColumnsTest_TwinsCdc.TABLE);
        Replica<Twins, ?> twins = Replica.of(ColumnsTest_TwinsCdc.TABLE).targetNaming(CdcNaming.SNAKE_CASE);
        try (CdcSync sync = syncOf(twins)) {
            assertStops(sync, Code.TARGET_UNSUITABLE).contains("part_no", "replica.column");
        }
        try (CdcSync sync = syncOf(twins.column(ColumnsTest_TwinsCdc.Columns.OTHER, "other"))) {
            catchUp(sync);
            assertThat(lines("SELECT [part_no], [other] FROM [twins]")).containsExactly("1 2");
        }
    }

    @Test
    void aHiddenValueIsSentToTheTargetInNoMode() throws GeneralSecurityException {
        installCustomers();
        try (CdcSync sync = sync().replicate(HIDING)
                .replicate(HIDING.into("soft").softDelete())
                .replicate(HIDING.into("history").keepHistory())
                .replicate(HIDING.into("log").changeLog())
                .createMissingTables()
                .build()) {
            loadAndSettle(sync);
            commit("INSERT INTO [Key Customer] SELECT 's3cr3t', 10 + n, 's3cr3t34', 's3cr3t@b' FROM " + many());
            catchUp(sync);
            commit("DELETE FROM [Key Customer] WHERE CustomerID > 10");
            sync.reload(CUSTOMERS);
            loadAndSettle(sync);

            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(KEY, "HmacSHA256"));
            String hash = HexFormat.of().formatHex(mac.doFinal("s3cr3t@a".getBytes(StandardCharsets.UTF_8)));
            assertThat(lines("SELECT * FROM [key_customer] ORDER BY 1"))
                    .containsExactly("1 ***12 " + hash, "2 null null");
            for (String table : List.of("soft", "history", "log")) {
                assertThat(lines("SELECT * FROM [" + table + "]").toString())
                        .contains("***34")
                        .doesNotContain(SECRET);
            }
            assertThat(sync.verify()).isEmpty();
            assertThat(DriftCheck.run(source.dataSource(), target.dataSource(), List.of(HIDING))
                            .findings())
                    .isEmpty();
        }
    }

    @Test
    void aNewMaskOrSecretReplacesTheValuesThatAMirrorHas() {
        installParts();
        Set<Object> names = new HashSet<>();
        execute("CREATE TABLE [part] ([id] int PRIMARY KEY, [name] " + (kind == TargetKind.SQL_SERVER ? "n" : "")
                + "varchar(64), [qty] int)");
        for (Replica<?, ?> replica : List.of(
                PARTS,
                PARTS.mask(PartCdc.Columns.NAME, name -> "x"),
                PARTS.hash(PartCdc.Columns.NAME, KEY),
                PARTS.hash(PartCdc.Columns.NAME, new byte[16]))) {
            try (CdcSync sync = syncOf(replica)) {
                loadAndSettle(sync);
                assertThat(names.add(column("SELECT [name] FROM [part] WHERE [id] = 1")
                                .get(0)))
                        .isTrue();
            }
        }
    }

    @Test
    void aReloadThatWasGivenUpLeavesNoClearValuesBehind() {
        installCustomers();
        Replica<Customer, ?> plain = Replica.of(CUSTOMERS).into("own");
        try (CdcSync sync = syncOf(plain)) {
            loadAndSettle(sync);
        }
        AtomicInteger rows = new AtomicInteger();
        try (CdcSync sync = sync().replicate(plain.where(row -> 1 / (2 - rows.incrementAndGet()) > 0))
                .windowSize(1)
                .build()) {
            assertThatThrownBy(sync::runOnce).hasMessageContaining("Filtering");
        }
        String state =
                (String) column("SELECT [state] FROM [typed_cdc_destinations]").get(0);
        String work = "SELECT * FROM [" + state.replaceAll("(?s).*holding.workTable=(\\w+).*", "$1") + "]";
        assertThat(lines(work).toString()).contains(SECRET);

        try (CdcSync sync = syncOf(plain.leaveOut(ColumnsTest_CustomerCdc.Columns.CARD))) {
            catchUp(sync);
            assertThat(lines(work)).isEmpty();
        }
    }

    @Test
    void aMaskThatFailsDoesNotRepeatTheValue() {
        installCustomers();
        try (CdcSync sync =
                syncOf(Replica.of(CUSTOMERS).mask(ColumnsTest_CustomerCdc.Columns.CARD, card -> card.repeat(9)))) {
            assertStops(sync, Code.VALUE_REJECTED).contains("card");
        }
        try (CdcSync sync = syncOf(Replica.of(CUSTOMERS)
                .mask(ColumnsTest_CustomerCdc.Columns.CARD, card -> "" + Integer.parseInt(card)))) {
            assertStops(sync, Code.HANDLER_FAILED).contains("masking");
        }
    }

    @Test
    void aColumnThatRulesOutItsHashOrItsAbsenceIsNoBadRow() {
        installCustomers();
        Replica<?, ?> hashed = Replica.of(CUSTOMERS)
                .into("own")
                .hash(ColumnsTest_CustomerCdc.Columns.MAIL, KEY)
                .leaveOut(ColumnsTest_CustomerCdc.Columns.CARD)
                .leaveOut(ColumnsTest_CustomerCdc.Columns.PHONE);
        execute("CREATE TABLE [own] ([CustomerID] int PRIMARY KEY, [EMail] varchar(20), [Card] int NOT NULL)");
        try (CdcSync sync = sync().replicate(hashed).setAsideRejected().build()) {
            assertStops(sync, Code.TARGET_UNSUITABLE).contains("email cannot hold", "card is left out");
            source.assume(Capability.ALTER_COLUMN_OPTIONS);
            followRemedy(hashed);
            followRemedy(hashed);
            catchUp(sync);
            assertThat(sync.verify()).isEmpty();
        }
    }

    @Test
    void whatCannotBeHiddenIsRefusedAtOnce() {
        assertThatThrownBy(() -> PARTS.hash(PartCdc.Columns.ID, KEY)).hasMessageContaining("in the key");
        assertThatThrownBy(() -> PARTS.leaveOut(PartCdc.Columns.ID)).hasMessageContaining("in the key");
        assertThatThrownBy(() -> PARTS.hash(PartCdc.Columns.NAME, new byte[3])).hasMessageContaining("16");
        assertThatThrownBy(() -> PARTS.leaveOut(PartCdc.Columns.NAME).map(PartCdc.TABLE, row -> row, key -> key))
                .hasMessageContaining("mapped");
        assertThatThrownBy(() -> PARTS.softDelete().keepHistory()).hasMessageContaining("only one");
        assertThatThrownBy(() -> PARTS.keepHistory().applier()).hasMessageContaining("CdcSync");
    }

    @Test
    void metadataNamesTheLastChangeOfEachRow() {
        installParts();
        try (CdcSync sync = syncOf(PARTS.metadataColumns())) {
            loadAndSettle(sync);
            LocalDateTime changed = commitAlone("UPDATE part SET qty = 11 WHERE id = 1");
            Object lsn = source.scalar("SELECT TOP (1) [__$start_lsn] FROM cdc.dbo_part_CT ORDER BY 1 DESC");
            LocalDateTime before = LocalDateTime.now(ZoneOffset.UTC).minusSeconds(1);
            catchUp(sync);

            List<Object> row = query("SELECT [cdc_lsn], [cdc_commit_time], [cdc_synced_at] FROM [part] WHERE [id] = 1")
                    .get(0);
            assertThat(row).startsWith(lsn, changed);
            assertThat((LocalDateTime) row.get(2)).isBetween(before, LocalDateTime.now(ZoneOffset.UTC));
            assertThat((LocalDateTime) column("SELECT [cdc_commit_time] FROM [part] WHERE [id] = 2")
                            .get(0))
                    .isBefore(changed);
            assertThat(sync.verify()).isEmpty();
        }
    }
}
