package io.typedcdc.hibernate;

import io.typedcdc.CdcEntity;
import io.typedcdc.contract.engine.ContractTest;
import io.typedcdc.contract.engine.TestDatabase;
import jakarta.persistence.AssociationOverride;
import jakarta.persistence.AttributeConverter;
import jakarta.persistence.AttributeOverride;
import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.MapsId;
import jakarta.persistence.OneToOne;
import jakarta.persistence.Transient;
import jakarta.persistence.Version;
import java.io.Serializable;
import org.junit.jupiter.api.Test;
import org.springframework.data.jpa.domain.AbstractAuditable;
import org.springframework.data.jpa.domain.AbstractPersistable;

@ContractTest
@SuppressWarnings("unused") // Only Hibernate and generated code touch the private members.
class MembersTest {
    @MappedSuperclass
    abstract static class Audited {
        @Id
        private Long id = 1L;

        @Version
        private int version;

        private final String author;

        Audited(String name) {
            author = name;
        }
    }

    @Embeddable
    static class Address {
        private String street;
        private String city;

        private Address() {}

        Address(String line) {
            street = line;
        }
    }

    @CdcEntity
    @Entity(name = "Account")
    static class Account extends Audited {
        private String secret;

        @Embedded
        private Address home;

        @Embedded
        @AttributeOverride(name = "street", column = @Column(name = "workStreet"))
        @AttributeOverride(name = "city", column = @Column(name = "workCity"))
        private Address work;

        protected Account() {
            super(null);
        }

        Account(String name, Address address) {
            super(name);
            home = address;
        }

        void setSecret(String text) {
            secret = "hash of " + text;
        }
    }

    @CdcEntity
    @Entity(name = "Login")
    static class Login {
        @Id
        int id;

        private String secret;

        String getSecret() {
            return "***";
        }

        void setSecret(String text) {
            secret = "hash of " + text;
        }
    }

    @CdcEntity
    @Entity(name = "Author")
    static class Author extends AbstractPersistable<Long> {
        private String name;
    }

    @CdcEntity
    @Entity(name = "Article")
    static class Article extends AbstractAuditable<Author, Long> {}

    @CdcEntity
    @Entity(name = "Bean")
    static class Bean {
        private int key;
        private String mTitle;
        private boolean visible;
        private String cache = "not a column";

        @Id
        int getId() {
            return key;
        }

        private void setId(int id) {
            key = id;
        }

        @Column(name = "heading")
        private String getTitle() {
            return mTitle;
        }

        private void setTitle(String title) {
            mTitle = title;
        }

        String getVisible() {
            return visible ? "Y" : "N";
        }

        void setVisible(String flag) {
            visible = flag.equals("Y");
        }

        @Transient
        String getSummary() {
            return mTitle;
        }
    }

    @Embeddable
    record ShelfId(int tenant, int place) implements Serializable {}

    @CdcEntity
    @Entity(name = "Shelf")
    static class Shelf {
        @EmbeddedId
        private ShelfId id;
    }

    @MappedSuperclass
    static class Owned {
        @ManyToOne
        Login owner;
    }

    @CdcEntity
    @Entity(name = "Box")
    @AssociationOverride(name = "owner", joinColumns = @JoinColumn(name = "keeper"))
    static class Box extends Owned {
        @Id
        int id;

        int tenant;

        @Column(name = "tenant", insertable = false, updatable = false)
        long tenantAgain;

        @ManyToOne
        @JoinColumn(name = "tenant", referencedColumnName = "tenant", insertable = false, updatable = false)
        @JoinColumn(name = "place", referencedColumnName = "place", insertable = false, updatable = false)
        Shelf shelf;
    }

    @CdcEntity
    @Entity(name = "Profile")
    static class Profile {
        @Id
        private int id;

        @MapsId
        @OneToOne
        private Login login;
    }

    @Embeddable
    static class GrantId implements Serializable {
        private static final long serialVersionUID = 1;
        int loginId;
        String privilege = "read";
    }

    @CdcEntity
    @Entity(name = "Permit")
    static class Permit {
        @EmbeddedId
        GrantId id = new GrantId();

        @MapsId("loginId")
        @ManyToOne
        @JoinColumn(name = "holder")
        Login login;
    }

    static class SeatId implements Serializable {
        private static final long serialVersionUID = 1;
        int hall;
        int place;
    }

    @CdcEntity
    @Entity(name = "Seat")
    @IdClass(SeatId.class)
    static class Seat {
        int hall;

        @Id
        int place;
    }

    @CdcEntity
    @Entity(name = "Token")
    static class Token {
        @Id
        int id;

        String secret;

        Token() {}

        Token(int id, String secret) {
            this.id = id;
            this.secret = "hash of " + secret;
        }
    }

    public static class Reversing implements AttributeConverter<String, String> {
        @Override
        public String convertToDatabaseColumn(String text) {
            return convertToEntityAttribute(text);
        }

        @Override
        public String convertToEntityAttribute(String text) {
            return text == null ? null : new StringBuilder(text).reverse().toString();
        }
    }

    /** Its column is reversed only where it is held by a property. */
    @Embeddable
    static class Label {
        private String caption = "abc";

        @Convert(converter = Reversing.class)
        String getCaption() {
            return caption;
        }

        void setCaption(String caption) {
            this.caption = caption;
        }
    }

    @CdcEntity
    @Entity(name = "ByField")
    static class ByField {
        @Id
        int id;

        String title = "abc";
        String kept = "abc";

        @Embedded
        Label label = new Label();

        @Convert(converter = Reversing.class)
        String getTitle() {
            return title;
        }

        @Transient
        String getKept() {
            return kept;
        }
    }

    @CdcEntity
    @Entity(name = "ByProperty")
    static class ByProperty {
        private int id;

        @Convert(converter = Reversing.class)
        private String title = "abc";

        private Label label = new Label();

        @Id
        int getId() {
            return id;
        }

        void setId(int id) {
            this.id = id;
        }

        String getTitle() {
            return title;
        }

        void setTitle(String title) {
            this.title = title;
        }

        @Embedded
        Label getLabel() {
            return label;
        }

        void setLabel(Label label) {
            this.label = label;
        }
    }

    @Test
    void aGettersMappingIsIgnoredUnderFieldAccess(TestDatabase db) {
        ByField row = new ByField();
        row.kept = "changed";

        new Comparison(db).of(MembersTest_ByFieldCdc.TABLE, ByField.class).agreeOnObjects(row);
    }

    @Test
    void aFieldsMappingIsIgnoredUnderPropertyAccess(TestDatabase db) {
        new Comparison(db).of(MembersTest_ByPropertyCdc.TABLE, ByProperty.class).agreeOnObjects(new ByProperty());
    }

    @Test
    void aConstructorThatHibernateDoesNotCallIsNotCalled(TestDatabase db) {
        new Comparison(db).of(MembersTest_TokenCdc.TABLE, Token.class).agreeOnObjects(new Token(1, "x"));
    }

    @Test
    void anIdClassDecidesTheKey(TestDatabase db) {
        Seat other = new Seat();
        other.hall = 1;

        new Comparison(db).of(MembersTest_SeatCdc.TABLE, Seat.class).agreeOnObjects(new Seat(), other);
    }

    @Test
    void privateAndFinalFieldsAreSetWithoutRunningSetters(TestDatabase db) {
        Account account = new Account("ann", new Address("High Street"));
        account.setSecret("x");
        Login login = new Login();
        login.setSecret("y");

        new Comparison(db)
                .of(MembersTest_AccountCdc.TABLE, Account.class)
                .of(MembersTest_LoginCdc.TABLE, Login.class)
                .agreeOnObjects(account, login);
    }

    @Test
    void springDatasSuperclasses(TestDatabase db) {
        db.execute("""
                CREATE TABLE author (id bigint PRIMARY KEY, name varchar(50))
                CREATE TABLE article (id bigint PRIMARY KEY, created_by_id bigint, created_date datetime2(6),
                    last_modified_by_id bigint, last_modified_date datetime2(6))
                """);

        new Comparison(db)
                .of(MembersTest_AuthorCdc.TABLE, Author.class)
                .of(MembersTest_ArticleCdc.TABLE, Article.class)
                .onlyOnSqlServer()
                .agreeOnRows(
                        "INSERT author VALUES (1, 'Ann'); INSERT article VALUES (2, 1, '2024-07-01T12:00:00', NULL, NULL)");
    }

    @Test
    void propertiesNeedNoFieldOfTheirName(TestDatabase db) {
        Bean bean = new Bean();
        bean.setId(3);
        bean.setTitle("Title");
        bean.setVisible("Y");

        new Comparison(db).of(MembersTest_BeanCdc.TABLE, Bean.class).agreeOnObjects(bean);
    }

    @Test
    void membersShareColumns(TestDatabase db) {
        db.execute("""
                CREATE TABLE login (id int PRIMARY KEY, secret varchar(50))
                CREATE TABLE shelf (tenant int, place int, PRIMARY KEY (tenant, place))
                CREATE TABLE box (id int PRIMARY KEY, keeper int, tenant int NOT NULL, place int)
                """);

        new Comparison(db)
                .of(MembersTest_LoginCdc.TABLE, Login.class)
                .of(MembersTest_ShelfCdc.TABLE, Shelf.class)
                .of(MembersTest_BoxCdc.TABLE, Box.class)
                .agreeOnRows(
                        "INSERT login VALUES (5, 'a'); INSERT shelf VALUES (1, 2); INSERT box VALUES (1, 5, 1, 2), (2, NULL, 1, NULL)");
    }

    @Test
    void mapsIdNamesTheIdsColumn(TestDatabase db) {
        Login login = new Login();
        login.id = 4;
        Profile profile = new Profile();
        profile.login = login;
        Permit permit = new Permit();
        permit.login = login;

        new Comparison(db)
                .of(MembersTest_LoginCdc.TABLE, Login.class)
                .of(MembersTest_ProfileCdc.TABLE, Profile.class)
                .of(MembersTest_PermitCdc.TABLE, Permit.class)
                .except("login")
                .agreeOnObjects(login, profile, permit);
    }
}
