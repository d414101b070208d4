package io.typedcdc.contract.released;

import io.typedcdc.contract.apply.TargetDatabase;
import io.typedcdc.contract.apply.TargetKind;
import io.typedcdc.contract.engine.TestDatabase;
import java.util.Locale;
import org.junit.jupiter.api.Assumptions;

/** Restores a whole target, as the release left it. */
final class FrozenTarget {
    private FrozenTarget() {}

    static TargetDatabase restore(TargetKind kind, String state) {
        Assumptions.assumeTrue(kind != TargetKind.MARIADB, "The release could not write to it");
        Assumptions.assumeTrue(
                kind != TargetKind.SQL_SERVER || TestDatabase.areEmbedded(),
                "The files have the embedded engine's collation and spelling of names");
        TargetDatabase target = new TargetDatabase(kind, Shop.TARGET);
        try {
            target.spareSchema();
            target.execute(Shop.file(folder(kind) + "/" + state + ".sql"));
            return target;
        } catch (RuntimeException e) {
            target.close();
            throw e;
        }
    }

    static String folder(TargetKind kind) {
        return kind.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
