package io.typedcdc.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.TableName;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The cases that need no Hibernate to compare with. The module {@code hibernate} has the others. */
class JpaAsItIsTest {
    private static final String ANIMAL = "@CdcEntity @Entity public class Animal { @Id private int id; }";
    private static final String DOG = "@Entity class Dog extends Animal { private int tricks; }";
    private static final String CAT = "package q; import jakarta.persistence.*; @Entity @DiscriminatorValue(\"Cat\")"
            + " public class Cat extends p.Animal {" + " private String colour; protected Cat() {} }";

    @Test
    void anOptionSetsTheModulesNamingAndAnEntityOverridesIt() {
        Build build = with(
                "-Atypedcdc.naming=SPRING_BOOT",
                "@CdcEntity @Entity class StockItem { @Id int line1Text; @CdcColumn(name = \"AsWritten\") int own; }",
                "@CdcEntity(naming = CdcNaming.AS_IS) @Entity class PlainItem { @Id int planB; }");

        assertThat(build.columns("StockItem")).containsExactly("line1text int", "AsWritten int");
        assertThat(build.spec("PlainItem").table().name()).isEqualTo("PlainItem");
        assertThat(build.scripts().get("module/R__cdc_all-entities.sql")).contains("dbo_stock_item", "dbo_PlainItem");
    }

    @Test
    void anOptionStatesTheVersionOfHibernate() {
        String entity = "@CdcEntity(naming = CdcNaming.SPRING_BOOT) @Entity class A { @Id int line1Text; }";

        assertThat(with("-Atypedcdc.hibernate=7", entity).key("A")).containsExactly("line1_text");
    }

    @ParameterizedTest
    @ValueSource(strings = {"naming=spring", "hibernate=4", "timeZone=Mars", "instantZone="})
    void aWrongOptionIsNamed(String option) {
        Build build = Build.attempt(List.of(), List.of("-Atypedcdc." + option), ANIMAL.replace("public ", ""));

        assertThat(build.errors())
                .singleElement()
                .asString()
                .contains("[CdcSetting] -Atypedcdc." + option.split("=", -1)[0]);
    }

    @Test
    void anOptionSetsTheModulesZone() {
        Build build = with("-Atypedcdc.timeZone=Asia/Tokyo", "@CdcEntity @Entity class A { java.sql.Timestamp at; }");

        assertThat(build.roundTrip("A", LocalDateTime.of(1970, 1, 1, 9, 0)))
                .extracting("at.time")
                .isEqualTo(0L);
    }

    @Test
    void aCdcConverterGetsTheStoredTimeWhateverTheZone() {
        Build build = with("-Atypedcdc.timeZone=Pacific/Chatham", """
                @CdcEntity @Entity class A {
                    @CdcColumn(converter = AsText.class) String at;
                    static class AsText implements CdcConverter<String, LocalDateTime> {
                        public String toMember(LocalDateTime column) { return column.toString(); }
                        public LocalDateTime toColumn(String member) { return LocalDateTime.parse(member); }
                    }
                }
                """);

        assertThat(build.roundTrip("A", LocalDateTime.of(2024, 1, 1, 9, 0)))
                .extracting("at")
                .isEqualTo("2024-01-01T09:00");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sales.Orders", "shop.sales.Orders", "[sales].[Orders]", "sales.[Orders]"})
    void aTablesNameMayHaveItsSchemaInFront(String name) {
        Build build = Build.of("@CdcEntity @Entity @Table(name = \"" + name + "\") class A { @Id int id; }");

        assertThat(build.spec("A").table()).isEqualTo(new TableName("sales", "Orders"));
    }

    @Test
    void theStrictRulesStayOutsideJpa() {
        Build.assertErrors("""
                @CdcEntity class A {
                    Date when; // CdcUnsupportedType: time zone
                    byte tiny; // CdcUnsupportedType: signed
                    BigDecimal price; // CdcMissingSqlType: decimal
                    @CdcColumn(sqlType = "decimal(9,2)") double rate; // CdcTypeMismatch: BigDecimal
                    private int hidden; // CdcNoSetter: setHidden
                    int getHidden() { return hidden; }
                }
                """);
    }

    @Test
    void whatAnEntityStatesOfAColumnIsHeldAgainstTheTable() {
        Build build = Build.of("""
                @CdcEntity @Entity class A {
                    BigDecimal open;
                    @Column(precision = 9, scale = 2) BigDecimal sized;
                    @Column(columnDefinition = "money") BigDecimal defined;
                    @CdcColumn(sqlType = "int") BigDecimal own;
                }
                """);

        assertThat(build.spec("A").columns())
                .extracting(ColumnSpec::alternativesText)
                .containsExactly("integer, decimal, real, float", "integer, real, float", "", "");
    }

    @Test
    void everyTypeGivesItsStoredValueBack() {
        LocalDateTime time = LocalDateTime.of(1, 1, 1, 2, 3, 4, 123_456_700);
        Build.of("""
                @CdcEntity(timeZone = "Europe/Oslo") @Entity class A {
                    Date date; Calendar calendar; java.sql.Date day; java.sql.Time clock; LocalDateTime local; LocalTime localClock;
                    @Column(columnDefinition = "datetime2") Instant instant;
                    @Column(columnDefinition = "datetimeoffset") java.sql.Timestamp stamp;
                    @Column(columnDefinition = "datetime") LocalDate midnight;
                    @Column(columnDefinition = "decimal(9,2)") double rate;
                    @Column(columnDefinition = "int") boolean flag;
                    @Column(columnDefinition = "bit") int bit;
                    @Column(columnDefinition = "char(36)") UUID id;
                    byte tiny; Duration span; Year year; Currency currency; Locale locale; char[] letters;
                    java.sql.Blob blob; java.sql.Clob clob;
                }
                """)
                .roundTrip(
                        "A",
                        time,
                        time.withNano(5_000_000),
                        LocalDate.of(2024, 2, 29),
                        LocalTime.of(1, 2, 3),
                        time.withYear(2024),
                        LocalTime.of(0, 0, 0, 100),
                        time,
                        time.withYear(1960).atOffset(ZoneOffset.UTC),
                        LocalDateTime.of(2024, 1, 1, 0, 0),
                        new BigDecimal("1234567.89"),
                        1L,
                        true,
                        "00112233-4455-6677-8899-aabbccddeeff",
                        -128L,
                        new BigDecimal("-1500000001"),
                        1999L,
                        "NOK",
                        "fr_CA",
                        "ab",
                        new byte[] {1},
                        "text");
    }

    @Test
    void anEnumIsStoredByItsEnumeratedValue() {
        Build build = Build.of(
                "enum Size { S(10), L(20); @EnumeratedValue private final int code; Size(int code) { this.code = code; } }",
                "enum Tone { LOW; @EnumeratedValue final String letter = \"l\"; }",
                "@CdcEntity @Entity class A { Size size; Tone tone; }");

        assertThat(build.roundTrip("A", 20L, "l")).extracting("size", "tone").hasToString("[L, LOW]");
    }

    @Test
    void aJoinOnAnotherColumnFillsThatMember() {
        Build build = Build.of(
                "@Entity class Country { @Id int id; @Column(length = 2) private String isoCode; }",
                "@CdcEntity @Entity class A { @ManyToOne @JoinColumn(name = \"c\", referencedColumnName = \"isoCode\") Country in; }");

        assertThat(build.columns("A")).containsExactly("c nvarchar(2)");
        assertThat(build.roundTrip("A", "NO")).extracting("in.isoCode").isEqualTo("NO");
    }

    @Test
    void aReadOnlyCopyIsFilledButNotWritten() {
        Build build = Build.of("""
                @CdcEntity @Entity class A {
                    @Column(name = "n", insertable = false, updatable = false) private Long copy;
                    @Embedded Lists lists;
                    private int n;
                }
                """, "@Embeddable class Lists { @OneToMany List<Object> items; }");

        assertThat(build.columns("A")).containsExactly("n int");
        assertThat(build.roundTrip("A", 5L)).extracting("copy", "n").containsExactly(5L, 5);
        assertThat(build.source("p.ACdc")).doesNotContain("row.set(Columns.COPY");
    }

    @Test
    void subclassesAreFoundInTheCompilationAndWrittenWithTheirDiscriminator() {
        Build build = Build.of(ANIMAL.replace("; }", "; protected Animal() {} }"), DOG, CAT);

        assertThat(build.columns("Animal"))
                .containsExactly("id int", "tricks int", "colour nvarchar(max)", "DTYPE nvarchar(max)");
        assertThat(build.roundTrip("Animal", 1L, 3L, null, "Dog").getClass()).hasToString("class p.Dog");
        assertThat(build.roundTrip("Animal", 1L, null, "red", "Cat").getClass()).hasToString("class q.Cat");
        assertThat(build.roundTrip("Animal", 1L, null, null, "Animal").getClass())
                .hasToString("class p.Animal");
        assertThat(build.scripts().get("module/R__cdc_all-entities.sql")).contains("[colour]", "[DTYPE]");
    }

    @Test
    void aClassThatIsNotListedIsRefusedUntilItIs() {
        Object[] cat = {1L, null, "Cat"};
        Build without = Build.of(listing("Dog.class"), DOG, CAT);
        Build with = Build.of(listing("{Dog.class, q.Cat.class}"), DOG, CAT);

        assertThatThrownBy(() -> without.mapping("Animal").toEntity(cat))
                .hasMessageContainingAll("column DTYPE of dbo.Animal", "subclasses");
        with.roundTrip("Animal", 1L, null, "red", "Cat");
        assertThat(Build.of(listing("Animal.class"), DOG).columns("Animal")).containsExactly("id int");
    }

    @Test
    void aSubclassThatAnIncrementalBuildCanMissIsNoted() {
        Build build =
                Build.attempt(List.of(), List.of(), listing("{}"), CAT.replace("@DiscriminatorValue(\"Cat\")", ""));

        assertThat(build.compilation.notes()).singleElement().asString().contains("can miss Cat");
    }

    @Test
    void aFaultyHierarchyIsNamed() {
        Build.assertErrors(
                "@CdcEntity @Entity @DiscriminatorValue(\"1\") @DiscriminatorColumn(discriminatorType = DiscriminatorType.INTEGER)"
                        + " class A { @Id int id; }",
                "@Entity @DiscriminatorValue(\"01\") class B extends A {} // CdcUnsupportedJpa: the discriminator value of A",
                "@Entity @DiscriminatorValue(\"x\") class C extends A {} // CdcUnsupportedJpa: Give it a number",
                "@CdcEntity @Entity abstract class D { @Id int id; } // CdcEntityKind: subclasses = ...",
                "@CdcEntity(subclasses = A.class) @Entity class E { @Id int id; } // CdcUnsupportedJpa: extends E");
    }

    @Test
    void whatIsLeftUnsetIsNotedAndNeverWrittenAsNull() {
        Build build = Build.attempt(
                List.of(),
                List.of(),
                "@CdcEntity @Entity @Inheritance(strategy = InheritanceType.JOINED) abstract class Party { @Id int id; }",
                """
                @CdcEntity @Entity class A {
                    @Id int id;
                    @Column(table = "extra") String far;
                    @Column(columnDefinition = "AS id * 2") int twice;
                    @ManyToOne Party party;
                }
                """);

        assertThat(build.compilation.notes())
                .extracting(note -> note.getMessage(Locale.ROOT).replaceAll("[:,].*", ""))
                .containsExactly(
                        "[CdcNote] A leaves far unset",
                        "[CdcNote] A leaves twice unset",
                        "[CdcNote] A leaves party unset",
                        "[CdcNote] Party is abstract");
        assertThat(build.columns("A")).containsExactly("id int", "party_id int");
        Object a = build.mapping("A").toEntity(new Object[] {1L, 2L});
        assertThatThrownBy(() -> build.mapping("A").fromEntity(a))
                .hasMessageContainingAll("p.A.party.id is left unset", "party_id");
        assertThat(build.mapping("Party").toKey(new Object[] {2L})).hasToString("Key[id=2]");
        assertThatThrownBy(() -> build.mapping("Party").toEntity(new Object[] {2L}))
                .hasMessageContaining("p.Party is abstract");
    }

    @Test
    void aSubclassMayDeclareAMappedFieldAgain() {
        Build build = Build.of(
                "@MappedSuperclass class Base { @Id private int id; private String name; }",
                "@CdcEntity @Entity class A extends Base { @Column(name = \"title\") private String name; }");

        assertThat(build.columns("A")).containsExactly("id int", "title nvarchar(max)");
        assertThat(build.roundTrip("A", 1L, "x")).extracting("name").isEqualTo("x");
    }

    private static String listing(String subclasses) {
        return "@CdcEntity(subclasses = " + subclasses
                + ") @Entity public class Animal { @Id private int id; protected Animal() {} }";
    }

    private static Build with(String option, String... sources) {
        return Build.with(List.of(), List.of(option), sources);
    }
}
