package io.typedcdc.contract.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcException;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.RejectedChange;
import io.typedcdc.RejectedChanges;
import io.typedcdc.internal.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A target that takes neither a long name, which the sync sees for itself, nor a negative quantity, which only the target does. */
abstract class BadRowCase extends TargetCase {
    static final CdcTable<Item, ItemCdc.Key> ITEM = ItemCdc.TABLE;

    /** An assignment that makes a row bad. */
    enum Flaw {
        TOO_LONG("name = N'" + SECRET + " and more'"),
        CHECKED("qty = -1");

        final String set;

        Flaw(String set) {
            this.set = set;
        }
    }

    static final String GOOD = "name = N'good', qty = id";

    void installItems(String constraints) {
        install(Item.DDL + "; INSERT INTO item SELECT n, N'a', n FROM " + many(), ITEM);
        target.execute(
                "CREATE TABLE item (id int PRIMARY KEY, name varchar(8), qty int, CONSTRAINT ck_qty CHECK (qty >= 0)"
                        + constraints + ")");
    }

    void installFamily() {
        install(
                Family.SOURCE + "INSERT INTO parent VALUES (1, 'a', NULL); INSERT INTO child VALUES (10, 1, 1)",
                Family.tables());
        target.execute(Family.target("") + "ALTER TABLE parent ADD CONSTRAINT ck_favourite CHECK (favourite >= 0)");
    }

    RejectedChanges rejected() {
        return RejectedChanges.of(target.dataSource(), "copy");
    }

    List<String> rejectedKeys() {
        return rejected().list().stream().map(RejectedChange::key).toList();
    }

    List<Object> item(int id) {
        return target.query("SELECT name, qty FROM item WHERE id = " + id).stream()
                .findFirst()
                .orElse(List.of());
    }

    /** Also gets past the changes that may overlap a load, after which a constraint's objection is final. */
    void settle(CdcSync sync) {
        source.awaitCapture();
        sync.runOnce();
        source.mark();
        catchUp(sync);
    }

    /** Whether a bad loaded row stops the first run depends on the target, and on how far capture has got. */
    static void runUnlessItStops(CdcSync sync) {
        try {
            sync.runOnce();
        } catch (CdcException e) {
            assertThat(e.code()).isEqualTo(CdcException.Code.VALUE_REJECTED);
        }
    }

    static void await(String what, BooleanSupplier condition) {
        assertThat(Waiting.until(condition, Duration.ofMillis(20), Duration.ofMinutes(1)))
                .as(what)
                .isTrue();
    }
}
