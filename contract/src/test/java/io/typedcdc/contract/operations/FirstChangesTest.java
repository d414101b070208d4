package io.typedcdc.contract.operations;

import static io.typedcdc.contract.engine.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.contract.apply.TargetKind;
import io.typedcdc.contract.engine.Capability;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.h2.api.Trigger;
import org.junit.jupiter.api.Test;

/** The first changes after a load, which share a window with the end of its overlap. */
class FirstChangesTest extends OperationsCase {
    /** H2's triggers are classes. */
    public static final class Audit implements Trigger {
        @Override
        public void fire(Connection connection, Object[] before, Object[] after) throws SQLException {
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO seen VALUES (?, 'update')")) {
                insert.setObject(1, after[1]);
                insert.executeUpdate();
            }
        }
    }

    @Test
    void aTriggerSeesEachOfThem() {
        if (kind == TargetKind.SQL_SERVER) {
            source.assume(Capability.TRIGGERS);
        }
        target.execute(BOX_DDL);
        target.execute(
                switch (kind) {
                    case MARIADB ->
                        "CREATE TRIGGER audited AFTER UPDATE ON box FOR EACH ROW INSERT INTO seen VALUES (NEW.qty, 'update')";
                    case SQL_SERVER ->
                        "CREATE TRIGGER audited ON box AFTER UPDATE AS INSERT INTO seen SELECT qty, 'update' FROM inserted";
                    case H2 ->
                        "CREATE TRIGGER audited AFTER UPDATE ON \"box\" FOR EACH ROW CALL '" + Audit.class.getName()
                                + "'";
                    case POSTGRES -> """
                    CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$
                    BEGIN INSERT INTO seen VALUES (NEW.qty, 'update'); RETURN NULL; END $$;
                    CREATE TRIGGER audited AFTER UPDATE ON box FOR EACH ROW EXECUTE FUNCTION audit()""";
                });
        run(copy(BOXES));
        source.mark();
        IntStream.rangeClosed(11, 13).forEach(qty -> commit("UPDATE box SET qty = " + qty + " WHERE id = 1"));

        run(copy(BOXES));

        assertThat(target.column("SELECT n FROM seen ORDER BY n")).isEqualTo(row(11, 12, 13));
    }
}
