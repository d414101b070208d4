package io.typedcdc.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcEntity;
import io.typedcdc.TableColumn;
import io.typedcdc.contract.engine.ContractTest;
import io.typedcdc.contract.engine.TestDatabase;
import jakarta.persistence.Column;
import jakarta.persistence.DiscriminatorColumn;
import jakarta.persistence.DiscriminatorType;
import jakarta.persistence.DiscriminatorValue;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.PrimaryKeyJoinColumn;
import jakarta.persistence.SecondaryTable;
import java.time.LocalDate;
import org.hibernate.annotations.ColumnTransformer;
import org.hibernate.annotations.Formula;
import org.junit.jupiter.api.Test;

@ContractTest
class InheritanceTest {
    @CdcEntity
    @Entity(name = "Animal")
    abstract static class Animal {
        @Id
        int id;

        String name = "Rex";
    }

    @Entity
    static class Dog extends Animal {
        int tricks = 3;
        String colour = "black";
    }

    @Entity(name = "Pup")
    static class Puppy extends Dog {
        LocalDate born = LocalDate.of(2024, 2, 29);
    }

    @CdcEntity
    @Entity
    @DiscriminatorValue("C")
    static class Cat extends Animal {
        String colour = "red";
    }

    @CdcEntity
    @Entity(name = "Kennel")
    static class Kennel {
        @Id
        int id;

        @ManyToOne
        Animal guest;

        @ManyToOne
        Dog guard;
    }

    @CdcEntity
    @Entity(name = "Payment")
    @DiscriminatorColumn(name = "PaymentKind", discriminatorType = DiscriminatorType.INTEGER)
    static class Payment {
        @Id
        int id;
    }

    @Entity
    @DiscriminatorValue("2")
    static class Card extends Payment {
        @Column(name = "PaymentKind", insertable = false, updatable = false)
        Integer kind;
    }

    @CdcEntity
    @Entity(name = "Note")
    @DiscriminatorColumn(name = "kind")
    @DiscriminatorValue("null")
    static class Note {
        @Id
        int id;
    }

    @Entity
    @DiscriminatorValue("memo")
    static class Memo extends Note {}

    @Entity
    @DiscriminatorValue("not null")
    static class OtherNote extends Note {}

    @CdcEntity
    @Entity(name = "Vehicle")
    @Inheritance(strategy = InheritanceType.JOINED)
    @DiscriminatorColumn
    static class Vehicle {
        @Id
        int id;

        String plate = "AB 123";
    }

    @CdcEntity
    @Entity(name = "Truck")
    @PrimaryKeyJoinColumn(name = "vehicleId")
    static class Truck extends Vehicle {
        Integer axles = 3;
    }

    @CdcEntity
    @Entity(name = "Person")
    @SecondaryTable(name = "PersonExtra")
    static class Person {
        @Id
        int id;

        String name = "Ann";

        @Column(table = "PersonExtra")
        String hobby = "chess";

        @Formula("id * 2")
        Integer twice;
    }

    @CdcEntity
    @Entity(name = "Parcel")
    static class Parcel {
        @Id
        int id;

        @ColumnTransformer(read = "grams / 1000", write = "? * 1000")
        @Column(name = "grams")
        Integer kilos = 2;
    }

    @Test
    void theDiscriminatorPicksTheSubclass(TestDatabase db) {
        Dog dog = new Dog();
        Puppy puppy = new Puppy();
        puppy.id = 1;
        Cat cat = new Cat();
        cat.id = 2;
        Kennel kennel = new Kennel();
        kennel.guest = cat;
        kennel.guard = dog;

        new Comparison(db)
                .of(InheritanceTest_AnimalCdc.TABLE, Animal.class, Dog.class, Puppy.class, Cat.class)
                .of(InheritanceTest_KennelCdc.TABLE, Kennel.class)
                .except("guest")
                .agreeOnObjects(dog, puppy, cat, kennel);

        assertThat(InheritanceTest_KennelCdc.TABLE.columns())
                .extracting(TableColumn::name)
                .contains("guest_id");
    }

    @Test
    void aDiscriminatorMayBeANumberAndAMemberToo(TestDatabase db) {
        Card card = new Card();
        card.id = 1;

        new Comparison(db)
                .of(InheritanceTest_PaymentCdc.TABLE, Payment.class, Card.class)
                .agreeOnObjects(new Payment(), card);
    }

    @Test
    void aDiscriminatorMayBePaddedOrNullOrAnythingElse(TestDatabase db) {
        db.execute("CREATE TABLE note (id int PRIMARY KEY, kind char(4))");

        new Comparison(db)
                .of(InheritanceTest_NoteCdc.TABLE, Note.class, Memo.class, OtherNote.class)
                .agreeOnRows("INSERT note VALUES (1, NULL), (2, 'memo'), (3, 'x')");
    }

    @Test
    void eachJoinedTableFillsItsOwnMembers(TestDatabase db) {
        Truck truck = new Truck();
        truck.id = 1;
        Vehicle car = new Vehicle();
        car.plate = "XY 9";

        new Comparison(db)
                .of(InheritanceTest_VehicleCdc.TABLE, Vehicle.class)
                .of(InheritanceTest_TruckCdc.TABLE, Truck.class)
                .agreeOnObjects(car, truck);

        assertThat(InheritanceTest_TruckCdc.TABLE.columns())
                .extracting(TableColumn::name)
                .containsExactly("vehicle_id", "axles");
    }

    @Test
    void whatIsNotInTheRowDoesNotBlockTheOtherColumns(TestDatabase db) {
        new Comparison(db)
                .of(InheritanceTest_PersonCdc.TABLE, Person.class)
                .except("hobby", "twice")
                .withoutReplicas()
                .agreeOnObjects(new Person());
    }

    @Test
    void aTransformedColumnIsReplicatedAsItIsStored(TestDatabase db) {
        new Comparison(db)
                .of(InheritanceTest_ParcelCdc.TABLE, Parcel.class)
                .except("kilos")
                .agreeOnObjects(new Parcel());
    }
}
