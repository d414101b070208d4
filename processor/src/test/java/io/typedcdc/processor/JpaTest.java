package io.typedcdc.processor;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.internal.model.ColumnSpec;
import org.junit.jupiter.api.Test;

class JpaTest {
    private static final String CUSTOMER = """
            @Entity class Customer {
                @Id @Column(name = "cust_no") Long id;
                @OneToMany(mappedBy = "customer") List<Object> orders;
                Object unrelated;
            }
            """;

    @Test
    void tableColumnsAndTypes() {
        Build build = Build.of("""
                @CdcEntity @Entity @Table(schema = "sales", name = "`Order`")
                class Purchase {
                    @Id @GeneratedValue Long id;
                    @Column(name = "\\"user\\"", length = 40) String buyer;
                    @Column(precision = 12, scale = 2) BigDecimal total;
                    @Column(columnDefinition = "varchar(3) not null default 'EUR'") String currency;
                    @Lob @Column(length = 100) String notes;
                    @CdcColumn(name = "own", sqlType = "datetime") @Column(name = "jpa") LocalDateTime placed;
                    DayOfWeek byDefault;
                    @Enumerated(EnumType.STRING) @Column(length = 9) DayOfWeek byName;
                    @Transient Object cache;
                    @OneToMany List<Object> lines;
                    @ElementCollection Set<String> tags;
                    @OneToOne(mappedBy = "purchase") Object invoice;
                }
                """);

        assertThat(build.spec("Purchase").table()).hasToString("sales.Order");
        assertThat(build.key("Purchase")).containsExactly("id");
        assertThat(build.columns("Purchase"))
                .containsExactly(
                        "id bigint",
                        "user nvarchar(40)",
                        "total decimal(12,2)",
                        "currency varchar(3)",
                        "notes nvarchar(max)",
                        "own datetime",
                        "byDefault int",
                        "byName nvarchar(9)");
        assertThat(build.roundTrip("Purchase", 1L, null, null, null, null, null, 1L, "FRIDAY"))
                .extracting("byDefault", "byName")
                .hasToString("[TUESDAY, FRIDAY]");
    }

    @Test
    void propertyAccessAndMappedSuperclasses() {
        Build build = Build.of("class Plain { Object notPersistent; }", """
                @MappedSuperclass abstract class Base extends Plain {
                    private Long id;
                    @Id public Long getId() { return id; }
                    protected void setId(Long id) { this.id = id; }
                }
                """, """
                @CdcEntity @Entity(name = "Thing") @AttributeOverride(name = "id", column = @Column(name = "thing_id"))
                class A extends Base {
                    private String name;
                    protected A() {}
                    @Column(name = "title") public String getName() { return name; }
                    public void setName(String name) { this.name = name; }
                }
                """);

        assertThat(build.spec("A").table().name()).isEqualTo("Thing");
        assertThat(build.columns("A")).containsExactly("thing_id bigint", "title nvarchar(max)");
        build.roundTrip("A", 1L, "x");
    }

    @Test
    void embeddedIdAndOverrides() {
        Build build = Build.of(
                "@Embeddable record LineId(int orderId, int number) {}",
                "@Embeddable class Zip { String code; }",
                "@Embeddable class Address { String city; Zip zip; }",
                """
                @CdcEntity @Entity class Line {
                    @EmbeddedId LineId id;
                    Address home;
                    @Embedded
                    @AttributeOverride(name = "city", column = @Column(name = "work_city", length = 20))
                    @AttributeOverride(name = "zip.code", column = @Column(name = "work_zip"))
                    Address work;
                }
                """);
        Object[] row = {1L, 2L, null, null, "Oslo", "0150"};

        assertThat(build.spec("Line").columns())
                .extracting(ColumnSpec::name)
                .containsExactly("orderId", "number", "city", "code", "work_city", "work_zip");
        assertThat(build.roundTrip("Line", row))
                .extracting("home", "work.zip.code")
                .containsExactly(null, "0150");
        assertThat(build.mapping("Line").toKey(row)).hasToString("Key[orderId=1, number=2]");
    }

    @Test
    void converterSeesNullsAsUnderJpa() {
        Build build = Build.of(
                """
                class YesNo implements AttributeConverter<Boolean, String> {
                    public String convertToDatabaseColumn(Boolean value) { return value ? "Y" : null; }
                    public Boolean convertToEntityAttribute(String value) { return value != null; }
                }
                """, "@CdcEntity @Entity class A { @Convert(converter = YesNo.class) @Column(length = 1) boolean v; }");

        assertThat(build.columns("A")).containsExactly("v nvarchar(1)");
        assertThat(build.roundTrip("A", "Y")).extracting("v").isEqualTo(true);
        assertThat(build.roundTrip("A", (Object) null)).extracting("v").isEqualTo(false);
    }

    @Test
    void toOneBecomesAnObjectThatHoldsOnlyItsId() {
        Build build = Build.of(CUSTOMER, """
                @CdcEntity @Entity class A {
                    @Id int id;
                    @ManyToOne @JoinColumn(name = "buyer") Customer customer;
                    @OneToOne Customer payer;
                    @ManyToOne A parent;
                }
                """);

        assertThat(build.columns("A"))
                .containsExactly("id int", "buyer bigint", "payer_cust_no bigint", "parent_id int");
        assertThat(build.roundTrip("A", 1L, 7L, null, 2L))
                .extracting("customer.id", "payer", "parent.id")
                .containsExactly(7L, null, 2);
    }

    @Test
    void compositeJoinColumnsAndAReferenceInTheKey() {
        Build build = Build.of("@Entity class Line { @Id int a; @Id String b; }", """
                @CdcEntity @Entity class A {
                    @Id @ManyToOne
                    @JoinColumn(name = "line_b", referencedColumnName = "b")
                    @JoinColumn(name = "line_a", referencedColumnName = "a")
                    Line line;
                    @Id int n;
                }
                """);

        assertThat(build.key("A")).containsExactly("line_a", "line_b", "n");
        assertThat(build.mapping("A").toKey(new Object[] {1L, "x", 2L})).hasToString("Key[lineA=1, lineB=x, n=2]");
        build.roundTrip("A", 1L, "x", 2L);
    }

    @Test
    void toOneIsLeftOutWhereAPlainMemberMapsItsColumn() {
        Build build = Build.of(CUSTOMER, """
                @CdcEntity @Entity class A {
                    @Id @Column(name = "owner") long id;
                    @MapsId @OneToOne @JoinColumn(name = "owner") Customer owner;
                    @ManyToOne @JoinColumn(name = "buyer") Customer customer;
                    @Column(name = "buyer", insertable = false, updatable = false) Long customerId;
                }
                """);

        assertThat(build.columns("A")).containsExactly("owner bigint", "buyer bigint");
    }

    @Test
    void javaxAnnotationsMeanTheSame() {
        Build build = Build.of(
                "package javax.persistence; public @interface Id {}",
                "package javax.persistence; public @interface Table { String name(); }",
                "@CdcEntity @javax.persistence.Table(name = \"T\") class A { @javax.persistence.Id int id; }");

        assertThat(build.spec("A").table().name()).isEqualTo("T");
        assertThat(build.key("A")).containsExactly("id");
    }

    @Test
    void whatCannotBeHonouredIsNamed() {
        Build.assertErrors(CUSTOMER, "@Entity class Customer2 { @Id int id; }", """
                @CdcEntity @Entity
                class Vip extends Customer2 {} // CdcUnsupportedJpa: Put @CdcEntity on Customer2
                """, """
                @CdcEntity @Entity class A {
                    @Id long id;
                    @Enumerated(EnumType.STRING) @Column(columnDefinition = "int") DayOfWeek day; // CdcTypeMismatch: disagree
                    @ManyToOne @JoinColumn(referencedColumnName = "cust_nr") Customer c; // CdcUnsupportedJpa: Did you mean 'cust_no'?
                    @Column(name = "id") long again; // CdcDuplicateColumn: A.id maps column id already
                    BitSet bits; // CdcUnsupportedType: converter
                }
                """, """
                @CdcEntity @Entity class B {
                    @Id int getId() { return 0; } // CdcUnsupportedJpa: Add setId
                    String name;
                    String getName() { return name; }
                    void setName(String name) { this.name = name; }
                }
                """, """
                @CdcEntity(timeZone = "Mars") @Entity class C { @Id int id; } // CdcSetting: not a time zone
                """, """
                @CdcEntity(timeZone = "UTC") record D(int id) {} // CdcMisplacedAnnotation: not a JPA entity
                """);
    }
}
