package io.typedcdc.internal.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** A piece of SQL with the values of its parameters. */
public record Clause(String sql, List<Pipeline.Parameter> parameters) implements Db.Binder {
    public static Clause of(String sql) {
        return new Clause(sql, List.of());
    }

    public Clause then(String more) {
        return new Clause(sql + more, parameters);
    }

    public Clause then(Clause more) {
        return new Clause(
                sql + more.sql,
                Stream.concat(parameters.stream(), more.parameters.stream()).toList());
    }

    @Override
    public void bind(PreparedStatement statement) throws SQLException {
        bind(statement, parameters);
    }

    static void bind(PreparedStatement statement, List<Pipeline.Parameter> parameters) throws SQLException {
        for (int i = 0; i < parameters.size(); i++) {
            parameters.get(i).bind(statement, i + 1);
        }
    }
}
