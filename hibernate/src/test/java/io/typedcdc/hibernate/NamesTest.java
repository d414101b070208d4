package io.typedcdc.hibernate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcEntity;
import io.typedcdc.CdcNaming;
import io.typedcdc.CdcWrappers;
import io.typedcdc.TableColumn;
import io.typedcdc.contract.engine.ContractTest;
import io.typedcdc.contract.engine.TestDatabase;
import io.typedcdc.internal.model.Naming;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import java.util.List;
import java.util.Random;
import org.hibernate.boot.model.naming.Identifier;
import org.hibernate.boot.model.naming.PhysicalNamingStrategy;
import org.junit.jupiter.api.Test;

@ContractTest
class NamesTest {
    @CdcEntity
    @Entity
    @Table(name = "OrderLines")
    static class Line {
        @Id
        long lineID;

        String partnerID = "a";
        String planB = "b";
        String line1Text = "c";
        String rawXMLText = "d";
        String vitaminB12 = "e";

        @Column(name = "ShelfCode")
        String shelf = "f";

        @Column(name = "`BackTicked`")
        String ticked = "g";

        @Column(name = "\"DoubleQuoted\"")
        String quoted = "h";

        @Column(name = "[With Blank]")
        String bracketed = "i";

        @Column(name = "Bare WithBlank")
        String bare = "j";

        @Column(name = "CostIn$")
        String dollar = "k";

        @ManyToOne
        StockItem mainItem;

        @ManyToOne
        @JoinColumn(name = "SpareItem", referencedColumnName = "itemNo")
        StockItem spare;
    }

    @CdcEntity
    @Entity
    static class StockItem {
        @Id
        int itemNo = 7;
    }

    @CdcEntity
    @Entity
    @Table(name = "dbo.DottedName")
    @CdcWrappers(allChanges = "all_dotted", netChanges = "net_dotted")
    static class Dotted {
        @Id
        int id;
    }

    @CdcEntity(naming = CdcNaming.AS_IS)
    @Entity
    @Table(name = "sales.Orders")
    @CdcWrappers(allChanges = "all_orders", netChanges = "net_orders")
    static class Qualified {
        @Id
        int orderId;
    }

    @CdcEntity(naming = CdcNaming.AS_IS)
    @Entity
    @Table(name = "[sales].[Order Notes]")
    @CdcWrappers(allChanges = "all_notes", netChanges = "net_notes")
    static class Bracketed {
        @Id
        int noteId;
    }

    @Test
    void generatedNamesAreConvertedAsByBootsStrategy() throws ReflectiveOperationException {
        PhysicalNamingStrategy strategy = Orm.bootNaming();
        String alphabet = "abcXYZ019_.$äÄßİ";
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            String name = random.ints(1 + random.nextInt(9), 0, alphabet.length())
                    .mapToObj(at -> alphabet.substring(at, at + 1))
                    .collect(joining());

            assertThat(Naming.springBoot(name, Orm.VERSION >= 7))
                    .as(name)
                    .isEqualTo(strategy.toPhysicalColumnName(Identifier.toIdentifier(name), null)
                            .getText());
        }
    }

    @Test
    void tablesAndColumnsAreThoseThatBootCreates(TestDatabase db) {
        Line line = new Line();
        line.mainItem = new StockItem();
        line.spare = line.mainItem;

        new Comparison(db)
                .of(NamesTest_StockItemCdc.TABLE, StockItem.class)
                .of(NamesTest_LineCdc.TABLE, Line.class)
                .of(NamesTest_DottedCdc.TABLE, Dotted.class)
                .agreeOnObjects(line.mainItem, line, new Dotted());

        assertThat(NamesTest_LineCdc.TABLE.name()).isEqualTo("order_lines");
        assertThat(NamesTest_LineCdc.TABLE.columns())
                .extracting(TableColumn::name)
                .contains("partnerid", "planb", "shelf_code")
                .containsAll(
                        Orm.VERSION >= 7 ? List.of("line1_text", "BackTicked") : List.of("line1text", "back_ticked"));
    }

    @Test
    void aDotInATablesNameSeparatesItsSchemaOnlyBetweenBrackets(TestDatabase db) {
        db.execute("""
                CREATE SCHEMA sales
                GO
                CREATE TABLE [sales.Orders] (orderId int PRIMARY KEY)
                CREATE TABLE sales.[Order Notes] (noteId int PRIMARY KEY)
                """);

        new Comparison(db)
                .setting(
                        "hibernate.physical_naming_strategy",
                        "org.hibernate.boot.model.naming.PhysicalNamingStrategyStandardImpl")
                .of(NamesTest_QualifiedCdc.TABLE, Qualified.class)
                .of(NamesTest_BracketedCdc.TABLE, Bracketed.class)
                .onlyOnSqlServer()
                .agreeOnRows("INSERT [sales.Orders] VALUES (1); INSERT sales.[Order Notes] VALUES (2)");
    }
}
