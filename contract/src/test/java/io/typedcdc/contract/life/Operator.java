package io.typedcdc.contract.life;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcGapException;
import io.typedcdc.internal.engine.TryAgain;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads why a sync has stopped, checks that it had reason to, and does what the message says. */
final class Operator {
    private static final Pattern STATEMENT = Pattern.compile("run: (UPDATE .*;)");
    private static final Pattern TARGET_TABLE = Pattern.compile("Target table \\w+\\.(\\w+)");

    private final Life life;

    Operator(Life life) {
        this.life = life;
    }

    /** Returns the instance that goes on in its place. */
    Instance attend(Instance stopped, CdcException failure) {
        String message = failure.getMessage();
        Matcher statement = STATEMENT.matcher(message);
        Matcher table = TARGET_TABLE.matcher(message);
        if (failure.code() == Code.SUPERSEDED || failure instanceof TryAgain) {
            return stopped;
        } else if (statement.find() && life.handlerHasCommitted) {
            life.followed("redo");
            life.journal.allowFlaggedRepeats();
            life.target.execute(statement.group(1));
            return stopped;
        } else if (message.contains("belongs to sync") && table.find()) {
            life.followed("another table");
            assertThat(message).doesNotContain("reload");
            return life.redeploy(stopped, stopped.version.moving(table.group(1), table.group(1) + stopped.name));
        } else if (stopped.builtAt < life.sourceNamesChangedAt) {
            // Its entities name a table or an instance that has gone, so it is built again.
            life.followed("new names");
            return life.redeploy(stopped, stopped.version);
        } else if (life.flaws.isPresent() && life.flaws.get().correct(message)) {
            life.followed("correct the row");
            return stopped;
        } else if (failure instanceof CdcGapException && message.contains("reload() with this table")) {
            int lost = stopped.tableIn(message);
            if (!life.source.tables.get(lost).mayHaveGap
                    && !(life.hasRemapped && message.contains("is not the table"))) {
                throw new AssertionError("A gap that nobody caused", failure);
            }
            life.followed("reload after a gap");
            stopped.disarm();
            stopped.reload(lost);
            return stopped;
        } else if (message.contains("call reload() with dbo.") && life.targetTablesChangedAt >= 0) {
            life.followed("reload over rows");
            stopped.disarm();
            stopped.reload(stopped.tableIn(message.substring(message.indexOf("reload()"))));
            return stopped;
        } else if (stopped.runBeganAt <= life.tableWentAt
                || (stopped.builtAt <= life.tableWentAt && isMissing(failure))) {
            life.followed("run again");
            return life.redeploy(stopped, stopped.version);
        }
        throw new AssertionError("A stop that nothing explains", failure);
    }

    private static boolean isMissing(CdcException failure) {
        return failure.code() == Code.NOT_INSTALLED;
    }
}
