package io.typedcdc.contract.engine;

import com.microsoft.sqlserver.jdbc.ISQLServerMessage;
import com.microsoft.sqlserver.jdbc.ISQLServerMessageHandler;
import com.microsoft.sqlserver.jdbc.SQLServerError;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Puts SQL Server's numbers on the errors that Babelfish cannot number. Its table of
 * numbers is compiled in and has neither 208, 213, 313, 1222 nor any of CDC's, so the fixture puts them in the message.
 */
final class BabelfishErrors implements ISQLServerMessageHandler {
    private static final Pattern FIXTURE_ERROR = Pattern.compile("\\[error (\\d+)] .*", Pattern.DOTALL);
    private static final Pattern MISSING_OBJECT =
            Pattern.compile("(relation \".*\"|function \\S+\\.\"?fn_.*) does not exist");
    private static final int INVALID_OBJECT_NAME = 208;
    private static final int WRONG_NUMBER_OF_VALUES = 213;
    private static final int LOCK_TIMEOUT = 1222;

    @Override
    public ISQLServerMessage messageHandler(ISQLServerMessage message) {
        if (message instanceof SQLServerError error) {
            Matcher numbered = FIXTURE_ERROR.matcher(error.getErrorMessage());
            if (numbered.matches()) {
                error.setErrorNumber(Integer.parseInt(numbered.group(1)));
            } else if (MISSING_OBJECT.matcher(error.getErrorMessage()).matches()) {
                error.setErrorNumber(INVALID_OBJECT_NAME);
            } else if (error.getErrorMessage().equals("INSERT has more expressions than target columns")) {
                error.setErrorNumber(WRONG_NUMBER_OF_VALUES);
            } else if (error.getErrorMessage().endsWith("due to lock timeout")) {
                error.setErrorNumber(LOCK_TIMEOUT);
            }
        }
        return message;
    }
}
