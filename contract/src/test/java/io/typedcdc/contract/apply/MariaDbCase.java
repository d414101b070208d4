package io.typedcdc.contract.apply;

import io.typedcdc.CdcTable;
import io.typedcdc.contract.engine.SqlRunner;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** A case with a MariaDB target, run through each of the two drivers. */
@ParameterizedClass(name = "through {0}")
@ValueSource(strings = {"jdbc:mariadb:", "jdbc:mysql:"})
abstract class MariaDbCase extends OneTargetCase {
    static final CdcTable<Item, ItemCdc.Key> ITEMS = ItemCdc.TABLE;

    @Parameter
    String scheme;

    /** Further settings of the driver, each after an ampersand. */
    String options = "";

    @Override
    final TargetKind kind() {
        return TargetKind.MARIADB;
    }

    @Override
    final DataSource connections() {
        return MariaDb.connect(target.jdbcUrl().replaceFirst("jdbc:\\w+:", scheme) + options);
    }

    /** Runs a script as a user's client would, in the server's own mode and spelling. */
    final void script(String sql) {
        new SqlRunner(MariaDb.connect(target.jdbcUrl() + "&allowMultiQueries=true")).execute(sql);
    }

    /** Runs the statement that a message gives. */
    final void follow(String message) {
        int start = message.indexOf("Run: ") + "Run: ".length();
        script(message.substring(start, message.indexOf(';', start)));
    }

    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
