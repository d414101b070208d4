package io.typedcdc.connect;

import static io.typedcdc.connect.Rig.brief;
import static io.typedcdc.connect.Rig.image;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.testkit.EmbeddedSqlServer;
import java.nio.file.Path;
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
