package io.typedcdc.internal.script;

import io.typedcdc.internal.Sql;
import java.util.List;

/** Builds one T-SQL batch. */
final class Batch {
    /** The number of every error that the scripts raise themselves. */
    private static final int REFUSED = 50313;

    private final StringBuilder text = new StringBuilder();
    private int variables;

    Batch line(String line) {
        text.append(line).append('\n');
        return this;
    }

    Batch comment(String comment) {
        return line("-- " + ScriptText.display(comment));
    }

    /** Ends the batch with an error if the condition holds. */
    Batch refuseIf(String condition, String message) {
        // THROW reads a percent sign as the start of a format.
        String literal = Sql.literal(ScriptText.display(message).replace("%", "%%"));
        return line("IF " + condition).line("    THROW " + REFUSED + ", " + literal + ", 1;");
    }

    /** As {@link #refuseIf(String, String)}, with the value of an expression between two texts. */
    Batch refuseIf(String condition, String before, String expression, String after) {
        String message = "@text" + ++variables;
        return line("DECLARE " + message + " nvarchar(2048) = REPLACE(" + Sql.literal(ScriptText.display(before))
                        + " + " + expression + " + " + Sql.literal(ScriptText.display(after)) + ", N'%', N'%%');")
                .line("IF " + condition)
                .line("    THROW " + REFUSED + ", " + message + ", 1;");
    }

    /**
     * Calls a procedure that needs a table's schema lock, if the condition holds. The table's other queries wait behind
     * that request, so it gives up soon.
     */
    Batch callWithLockTimeout(String condition, String procedure, List<String> arguments) {
        return comment("Queries on the table wait behind this call, so it waits five seconds at most for a lock,")
                .comment("unless the session has a limit of its own.")
                .line("DECLARE @lock_timeout int = @@LOCK_TIMEOUT;")
                .line("IF @lock_timeout = -1 SET LOCK_TIMEOUT 5000;")
                .line("IF " + condition)
                .line("    EXEC " + procedure)
                .line("        " + String.join(",\n        ", arguments) + ";")
                .line("IF @lock_timeout = -1 SET LOCK_TIMEOUT -1;");
    }

    /** The text as a procedure's argument, which cannot be an expression: a literal, or a variable declared here. */
    String argument(String value) {
        if (ScriptText.isInert(value)) {
            return Sql.literal(value);
        }
        String variable = "@text" + ++variables;
        line("DECLARE " + variable + " nvarchar(max) = " + ScriptText.value(value) + ";");
        return variable;
    }

    /** The statement itself, or a call that runs it if a name in it is not inert. */
    String inert(String statement) {
        return ScriptText.isInert(statement) ? statement + ";" : "EXEC (" + argument(statement) + ");";
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
