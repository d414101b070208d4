package io.typedcdc.connect;

import static io.typedcdc.connect.Rig.brief;
import static io.typedcdc.connect.Rig.image;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.testkit.EmbeddedSqlServer;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TablesTest {
    @AutoClose
    private final Rig rig = new Rig();

    @Test
    void aRolloverBringsItsNewColumnAndLosesNothing() {
        EmbeddedSqlServer db = rig.database("shop", "T (id int PRIMARY KEY)");
        rig.startAndLoad();
        db.execute("INSERT INTO T VALUES (1); ALTER TABLE T ADD n int NULL");
        Rig.capture(db, "T", "any_name");
        db.execute("INSERT INTO T VALUES (2, 20)");
        rig.await(2);
        db.execute(
                "EXEC sys.sp_cdc_disable_table @source_schema = N'dbo', @source_name = N'T', @capture_instance = N'dbo_T'");
        db.execute("INSERT INTO T VALUES (3, 30)");

        assertThat(brief(rig.await(3))).containsExactly("c 1", "c 2", "c 3");
        assertThat(rig.records().subList(1, 3))
                .extracting(it -> image(it, "after").get("n"))
                .containsExactly(20, 30);
    }

    @Test
    void aTableWithoutAKeyGetsItsNewColumnOnceTheOldInstanceIsRead() {
        EmbeddedSqlServer db = rig.database("shop", "T (id int)");
        rig.startAndLoad();
        rig.stop();
        db.execute("INSERT INTO T VALUES (1); ALTER TABLE T ADD n int NULL");
        Rig.capture(db, "T", "dbo_T_v2");
        rig.start();
        rig.await(1);
        db.execute("INSERT INTO T VALUES (2, 20)");

        assertThat(rig.await(2))
                .extracting(it -> image(it, "after").toString())
                .containsExactly("Struct{id=1}", "Struct{id=2,n=20}");
    }

    @Test
    void droppedAndWidenedColumnsAreFollowed() {
        EmbeddedSqlServer db = rig.database("shop", "T (id int PRIMARY KEY, gone int, n int)");
        rig.startAndLoad();
        db.execute("ALTER TABLE T DROP COLUMN gone; ALTER TABLE T ALTER COLUMN n bigint");
        db.execute("INSERT INTO T VALUES (1, 5000000000)");

        assertThat(image(rig.await(1).get(0), "after")).hasToString("Struct{id=1,n=5000000000}");
    }

    @Test
    void aTableThatJoinsIsLoadedAndOneThatReturnsCatchesUp() {
        EmbeddedSqlServer db = rig.database("shop", "A (id int PRIMARY KEY)", "B (id int PRIMARY KEY)");
        db.execute("INSERT INTO B VALUES (1)");
        rig.config.put("table.include.list", "dbo\\.a");
        rig.startAndLoad();
        rig.config.put("table.include.list", "dbo\\.b");
        rig.start();
        rig.await(1);
        db.execute("INSERT INTO A VALUES (2); INSERT INTO B VALUES (3)");
        rig.await(2);
        rig.config.remove("table.include.list");
        rig.start();

        assertThat(brief(rig.await(3))).containsExactly("r 1", "c 3", "c 2");
    }

    @Test
    void aTableThatIsCapturedLaterIsNoticedWithinAMinute() {
        EmbeddedSqlServer db = rig.database("shop", "A (id int PRIMARY KEY)");
        rig.startAndLoad();
        Rig.create(db, "B (id int PRIMARY KEY)");
        db.execute("INSERT INTO B VALUES (1)");
        rig.skipped = Duration.ofSeconds(61);

        assertThat(brief(rig.await(1))).containsExactly("r 1");
    }

    @Test
    void aTableThatJoinsWithoutALoadGetsTheChangesFromBeforeItWasNoticed() {
        EmbeddedSqlServer db = rig.database("shop", "A (id int PRIMARY KEY)");
        rig.config.put("snapshot.mode", "no_data");
        rig.startAndLoad();
        Rig.create(db, "B (id int PRIMARY KEY)");
        db.execute("INSERT INTO B VALUES (1); INSERT INTO A VALUES (2)");
        rig.await(1);
        rig.start();
        db.execute("INSERT INTO B VALUES (3)");

        assertThat(brief(rig.await(3))).containsExactly("c 2", "c 1", "c 3");
    }

    @Test
    void aKeyStaysWhileItsIndexDoesAndChangesOnlyWithAReload() {
        EmbeddedSqlServer db = rig.database("shop", "T (id int NOT NULL, code int NOT NULL)");
        db.execute("CREATE UNIQUE INDEX ux_id ON T (id); INSERT INTO T VALUES (1, 10)");
        rig.startAndLoad();
        db.execute("CREATE UNIQUE INDEX ux_code ON T (code)");
        rig.start();
        db.execute("INSERT INTO T VALUES (2, 20)");
        rig.await(2);
        db.execute("DROP INDEX ux_id ON T");
        rig.start();
        assertThat(rig.awaitFailure()).contains("have had the key [id]", "reload");
        rig.alter("shop", rig.offsetWith("shop", "reload", "dbo.T"));
        rig.start();

        assertThat(rig.await(4))
                .extracting(it -> it.key().toString())
                .containsExactly("Struct{id=1}", "Struct{id=2}", "Struct{code=10}", "Struct{code=20}");
    }

    @Test
    void aTableThatHadNoKeyGetsNoneFromANewIndex() {
        EmbeddedSqlServer db = rig.database("shop", "T (id int NOT NULL, n int)");
        rig.startAndLoad();
        rig.stop();
        db.execute("INSERT INTO T VALUES (1, 1), (1, 2); DELETE FROM T WHERE n = 1; CREATE UNIQUE INDEX ux ON T (id)");
        rig.start();

        assertThat(rig.await(4)).extracting(SourceRecord::key).containsOnlyNulls();
    }

    @Test
    void aRenameDoesNotRevealAColumnThatWasLeftOut() {
        EmbeddedSqlServer db = rig.database("shop", "A (id int PRIMARY KEY, secret int)");
        rig.config.put("column.exclude.list", "dbo.A.secret");
        rig.startAndLoad();
        db.execute("EXEC sp_rename 'dbo.A', 'B'");
        db.execute("INSERT INTO B VALUES (1, 2)");
        assertThat(rig.awaitFailure()).contains("column secret", "treat both names alike");
        rig.config.put("column.exclude.list", "dbo.(A|B).secret");
        rig.start();

        assertThat(image(rig.await(1).get(0), "after")).hasToString("Struct{id=1}");
    }

    @Test
    void aValueFromBeforeItsColumnWasNarrowedIsNeverWrapped() {
        EmbeddedSqlServer db = rig.database("shop", "T (id int PRIMARY KEY, n int)");
        rig.startAndLoad();
        rig.stop();
        db.execute("INSERT INTO T VALUES (1, 70000); UPDATE T SET n = 1; ALTER TABLE T ALTER COLUMN n smallint");
        rig.start();
        assertThat(rig.awaitFailure()).contains("No record can hold column n", "column.exclude.list");
        rig.config.put("column.exclude.list", "dbo.T.n");
        rig.start();

        assertThat(brief(rig.await(2))).containsExactly("c 1", "u 1");
    }

    @Test
    void aRenamedTableGoesOnInItsNewTopic() {
        EmbeddedSqlServer db = rig.database("shop", "A (id int PRIMARY KEY)");
        rig.startAndLoad();
        db.execute("EXEC sp_rename 'dbo.A', 'B'");
        db.execute("INSERT INTO B VALUES (1)");

        assertThat(brief(rig.await(1))).containsExactly("c 1");
        assertThat(rig.records().get(0).topic()).isEqualTo("erp.shop.dbo.B");
    }

    @Test
    void aTableThatIsCapturedAnewIsAGap() {
        EmbeddedSqlServer db = rig.database("shop", "T (id int PRIMARY KEY)");
        rig.startAndLoad();
        rig.stop();
        db.execute(
                "EXEC sys.sp_cdc_disable_table @source_schema = N'dbo', @source_name = N'T', @capture_instance = N'dbo_T'");
        db.execute("INSERT INTO T VALUES (1)");
        Rig.capture(db, "T", "dbo_T");
        rig.start();

        assertThat(rig.awaitFailure()).contains("may be lost");
    }

    @Test
    void entitiesChooseTablesAndColumnsAndDriftStopsTheTask() throws Exception {
        EmbeddedSqlServer db = rig.database(
                "shop", "Items (id int PRIMARY KEY, name nvarchar(20), cost int)", "B (id int PRIMARY KEY)");
        db.execute("INSERT INTO B VALUES (1); INSERT INTO Items VALUES (1, N'a', 2)");
        rig.config.put(
                "entities.jar",
                Path.of(Item.class
                                .getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .toURI())
                        .toString());
        rig.startAndLoad();
        assertThat(rig.records())
                .extracting(it -> image(it, "after").toString())
                .containsExactly("Struct{id=1,name=a}");

        db.execute("ALTER TABLE Items DROP COLUMN name");
        assertThat(rig.awaitFailure()).contains("Item does not match dbo.Items", "There is no column name");
        assertThat(ValidationTest.problems(rig.config)).containsOnlyKeys("entities.jar");
    }
}
