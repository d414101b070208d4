package io.typedcdc.processor;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each case announces its errors in comments, on the lines where the compiler must report them, all in one run. */
public class MistakesTest {
    @Test
    void typesThatCannotBeEntities() {
        Build.assertErrors(
                """
                class Outer {
                    @CdcEntity interface I {} // CdcEntityKind: is an interface
                    @CdcEntity enum E {} // CdcEntityKind: is an enum
                    @CdcEntity abstract static class Abstract {} // CdcEntityKind: is abstract
                    @CdcEntity class Inner {} // CdcEntityKind: Make it static
                    @CdcEntity private record Private(int id) {} // CdcEntityKind: is private
                    @CdcEntity record Generic<T>(T id) {} // CdcEntityKind: type parameters
                    @CdcEntity record Empty() {} // CdcNoColumns: maps no column
                    @CdcCapture record Forgotten(int id) {} // CdcMisplacedAnnotation: without @CdcEntity
                }
                """, "import io.typedcdc.*; @CdcEntity record Key(int id) {} // CdcEntityKind: Move it into a package");
    }

    @Test
    void javaAndSqlTypes() {
        Build.assertErrors("""
                @CdcEntity record A(
                        byte level, // CdcUnsupportedType: tinyint is 0 to 255
                        java.sql.Timestamp at, // CdcUnsupportedType: time zone
                        Optional<String> maybe, // CdcUnsupportedType: bare type
                        Thread thread, // CdcUnsupportedType: @CdcIgnore
                        List<?> some, // CdcUnsupportedType: wildcard
                        @SuppressWarnings("rawtypes") List raw, // CdcUnsupportedType: raw type
                        BigDecimal price, // CdcMissingSqlType: decimal(19,4)
                        @CdcColumn(
                                name = "n",
                                sqlType = "nvarchr(5)") // CdcInvalidSqlType: Did you mean 'nvarchar'?
                                String name,
                        @CdcColumn(sqlType = "varchar") String code, // CdcInvalidSqlType: 'varchar' needs its size
                        @CdcColumn(sqlType = "int); DROP TABLE t --") int x, // CdcInvalidSqlType: not a SQL Server type
                        @CdcColumn(sqlType = "bigint") int count, // CdcTypeMismatch: Use Long
                        @CdcColumn(sqlType = "float") float ratio, // CdcTypeMismatch: Use Double
                        @CdcColumn(sqlType = "money") double cost, // CdcTypeMismatch: Use BigDecimal
                        @CdcColumn(sqlType = "datetime") LocalDate day, // CdcTypeMismatch: Use LocalDateTime
                        @CdcColumn(sqlType = "datetime2") Instant when, // CdcTypeMismatch: no time zone
                        @CdcColumn(sqlType = "timestamp") LocalDateTime version, // CdcTypeMismatch: not a time
                        @CdcColumn(sqlType = "date") Month month) {} // CdcTypeMismatch: by name
                """);
    }

    @Test
    void noSpellingIsSuggestedWhenNothingIsClose() {
        Build build = Build.attempt(
                List.of(), List.of(), "@CdcEntity record A(@CdcColumn(sqlType = \"PhoneNumber\") String v) {}");

        assertThat(build.errors())
                .singleElement()
                .asString()
                .contains("A.v", "for an alias type its base type")
                .doesNotContain("Did you mean");
    }

    @Test
    void converters() {
        Build.assertErrors("""
                class Same<T> implements CdcConverter<T, T> {
                    public T toMember(T column) { return column; }
                    public T toColumn(T member) { return member; }
                    static class Texts extends Same<String> {}
                    static class Threads extends Same<Thread> {}
                    static class Configured extends Same<String> { Configured(int n) {} }
                    static class Throwing extends Same<String> { Throwing() throws Exception {} }
                }
                """, """
                @CdcEntity record A(
                        @CdcColumn(converter = Same.Texts.class) int a, // CdcConverter: but the member is int
                        @CdcColumn(converter = Same.Threads.class) Thread b, // CdcConverter: not a column type
                        @CdcColumn(converter = Same.Configured.class) String c, // CdcConverter: cannot be created
                        @CdcColumn(converter = Same.Throwing.class) String d, // CdcConverter: checked exceptions
                        @CdcColumn(converter = Same.Texts.class, sqlType = "int") String e) {} // CdcTypeMismatch: int
                """);
    }

    @Test
    void construction() {
        Build.assertErrors("""
                @CdcEntity class A {
                    private int amount; // CdcNoSetter: Is setAmout a misspelling of it?
                    private int b; // CdcNoGetter: Add getB()
                    final int c = 1; // CdcNoSetter: it is final
                    private Secret d; // CdcInaccessible: cannot see
                    private enum Secret {}
                    int getAmount() { return amount; }
                    void setAmout(int value) { amount = value; }
                    void setB(int value) { b = value; }
                    Secret getD() { return d; }
                    void setD(Secret value) { d = value; }
                }
                """, """
                @CdcEntity class B {
                    final String name;
                    final long size;
                    B(
                            String nmae, // CdcNoConstructor: Did you mean 'name'?
                            int size) { // CdcNoConstructor: is not a long
                        this.name = nmae;
                        this.size = size;
                    }
                }
                """, "@CdcEntity class C { int id; private C() {} } // CdcNoConstructor: visible");
    }

    @Test
    void members() {
        Build.assertErrors(
                "class Base { int id; }", "record Loop(@CdcEmbedded Loop next) {} // CdcEmbedded: itself", """
                @CdcEntity class A extends Base {
                    int id; // CdcHiddenField: Base
                    @CdcKey static int shared; // CdcMisplacedAnnotation: static
                    @CdcColumn transient int cached; // CdcMisplacedAnnotation: transient
                    @CdcKey @CdcIgnore int ignored; // CdcMisplacedAnnotation: @CdcIgnore
                    @CdcEmbedded String text; // CdcEmbedded: no members
                    @CdcEmbedded Loop loop;
                }
                """);
    }

    @Test
    void faultInACompiledParentIsReportedOnTheEntity() {
        Build.assertErrors("""
                @CdcEntity
                class A extends io.typedcdc.processor.MistakesTest.Compiled {} // CdcUnsupportedType: A.level
                """);
    }

    public static class Compiled {
        public byte level;
    }

    @Test
    void names() {
        Build.assertErrors("""
                @CdcEntity(table = "t" + "%s") // CdcInvalidName: @CdcCapture(instance = ...)
                record A(
                        int id,
                        @CdcColumn(name = "ID ") int again, // CdcDuplicateColumn: A.id maps column id
                        @CdcColumn(name = "%s") int tooLong, // CdcInvalidName: 129 characters
                        @CdcColumn(name = " ") int blank, // CdcInvalidName: blank
                        @CdcColumn(name = "a\\0") int nul, // CdcInvalidName: U+0000
                        int __$operation, // CdcInvalidName: of its own
                        int v_uflag,
                        @CdcColumn(updateFlag = true) int v) {} // CdcDuplicateColumn: v_uflag
                """.formatted("x".repeat(100), "x".repeat(129)));
    }

    @Test
    void keysCaptureAndWrappers() {
        Build.assertErrors("""
                @CdcEntity
                @CdcCapture(columns = {"a", "b", "c", "nmae"}) // CdcCapture: Is 'nmae' a misspelling of it?
                @CdcWrappers(schema = "cdc") // CdcInvalidName: belongs to the server
                record A(
                        @CdcKey(order = 1) int a,
                        @CdcKey int b, // CdcKey: an order of its own
                        @CdcKey(order = 2) @CdcColumn(sqlType = "xml") String c, // CdcKey: cannot index xml
                        String name) {}
                """, """
                @CdcEntity
                @CdcCapture(netChanges = true) // CdcNoNetChanges: has no key
                @CdcWrappers(simple = "f") // CdcNoNetChanges: @CdcKey
                record B(int a) {}
                """, """
                @CdcEntity(assumeUniqueKey = true) // CdcKey: needs a key
                record D(int a) {}
                """, """
                @CdcEntity(assumeUniqueKey = true)
                @CdcCapture(netChanges = true) // CdcNoNetChanges: only assumes its key
                record E(@CdcKey int a) {}
                """, """
                @CdcEntity(schema = "cdc") // CdcCapture: not its change table
                @CdcWrappers(simpleWithLsnAndMask = true) // CdcMisplacedAnnotation: was not asked for
                record C(int a) {}
                """);
    }

    @Test
    void conflictsBetweenEntities() {
        Build.assertErrors("""
                interface All {
                    @CdcEntity(table = "T") record A(int id) {}
                    @CdcEntity(table = "t") record B(int id) {} // CdcDuplicateWrapper: p.All.A and p.All.B both ask
                    @CdcEntity(table = "T") @CdcWrappers(schema = "c")
                    @CdcCapture(role = "r", instance = "dbo_T") // CdcInstanceConflict: describe it differently
                    record C(int id) {}
                    @CdcEntity(table = "T") @CdcCapture(instance = "second") record D(int id) {}
                    @CdcEntity(table = "T") @CdcCapture(instance = "third") record E(int id) {} // CdcInstanceConflict: allows two
                    @CdcEntity(schema = "a_b", table = "c") record F(int id) {}
                    @CdcEntity(schema = "a", table = "b_c") @CdcWrappers(schema = "g") record G(int id) {} // CdcInstanceConflict: different tables
                    @CdcEntity @CdcWrappers(allChanges = "f", simple = "F") record H(@CdcKey int id) {} // CdcDuplicateWrapper: asks twice
                }
                """);
    }

    @Test
    void flattenedNamesThatCollide() {
        Build.assertErrors(
                "interface A { @CdcEntity record B(int id) {} }",
                "@CdcEntity record A_B(int id) {} // CdcOutput: p.A_BCdc");
    }

    @Test
    void moreColumnsThanSqlServerAllows() {
        String columns = IntStream.range(0, 1019).mapToObj(i -> "c" + i).collect(joining(", "));
        String flagged = IntStream.range(0, 511).mapToObj(i -> "c" + i).collect(joining(", "));

        Build.assertErrors(
                "@CdcEntity class A { int " + columns + "; } // CdcTooManyColumns: room for 1018",
                "@CdcEntity class B { @CdcColumn(updateFlag = true) int " + flagged + "; } // CdcTooManyColumns: 1025");
    }
}
