package io.typedcdc.contract.released;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.typedcdc.CdcException;
import io.typedcdc.CdcSync;
import io.typedcdc.contract.apply.TargetDatabase;
import io.typedcdc.contract.apply.TargetKind;
import io.typedcdc.contract.operations.Remedy;
import io.typedcdc.tools.ListFormat;
import io.typedcdc.tools.Operator;
import io.typedcdc.tools.Status;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An operator's commands, and an upgrade, on a target that has none of the newer tables. */
class ReleasedStatusTest {
    private static String status(Shop shop, TargetDatabase target) {
        return ListFormat.TEXT.write(Status.read(
                Optional.of(shop.server.dataSource()),
                Optional.of(target.dataSource()),
                new Status.Request(List.of(), Duration.ofHours(1), Optional.empty())));
    }

    @ParameterizedTest
    @ValueSource(strings = {"streaming", "killed", "loading", "reload-requested", "reloading"})
    void aSyncIsShownAndReloadedBeforeItsUpgrade(String state) {
        try (TargetDatabase target = FrozenTarget.restore(TargetKind.H2, state);
                Shop shop = Shop.asFrozen();
                CdcSync sync =
                        Application.REPLICAS.sync(shop, target.dataSource()).build()) {
            assertThat(status(shop, target))
                    .contains("dbo.customers to replica")
                    .doesNotContain("PROBLEM");
            target.execute("DELETE FROM \"orders\"");
            Operator.of(target.dataSource(), Optional.empty()).reload(List.of("orders"));

            sync.runOnce();

            assertThat(sync.verify()).isEmpty();
            assertThat(status(shop, target))
                    .contains("Sync warehouse is not running.")
                    .doesNotContain("PROBLEM");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRES"})
    void aLoginThatMayNotCreateTablesIsToldWhatTheUpgradeNeeds(TargetKind kind) {
        try (TargetDatabase target = FrozenTarget.restore(kind, "handlers");
                Shop shop = Shop.asFrozen()) {
            DataSource limited = target.asNewUser();
            target.execute(
                    "GRANT SELECT, INSERT, UPDATE, DELETE ON \"typed_cdc_checkpoints\", seen TO " + target.user());
            try (CdcSync sync = Application.HANDLERS.sync(shop, limited).build()) {
                CdcException refusal = catchThrowableOfType(CdcException.class, sync::runOnce);
                assertThat(target.column("SELECT \"format_version\" FROM \"typed_cdc_checkpoints\""))
                        .hasToString("[1]");

                target.execute(Remedy.part(refusal.getMessage(), "(GRANT .*);$"));

                assertThat(sync.runOnce().rowsLoaded()).isZero();
            }
        }
    }
}
