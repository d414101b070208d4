package io.typedcdc.internal.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Statements without results that go to the server together, in as few round trips as their parameters allow. */
public final class Pipeline {
    private final Db db;
    private final String what;
    private final int mostParameters;
    private final boolean together;
    private final StringBuilder sql = new StringBuilder();
    private final List<Parameter> parameters = new ArrayList<>();

    /** A value that knows how to bind itself. */
    @FunctionalInterface
    public interface Parameter {
        void bind(PreparedStatement statement, int index) throws SQLException;
    }

    /** @param together false if each statement must go by itself */
    public Pipeline(Db db, String what, int mostParameters, boolean together) {
        this.together = together;
        this.db = db;
        this.what = what;
        this.mostParameters = mostParameters;
    }

    public Db db() {
        return db;
    }

    public void add(String statement) {
        if (!together) {
            send();
        }
        sql.append(statement).append(together ? ";\n" : "");
    }

    public void add(String statement, List<Parameter> values) {
        if (parameters.size() + values.size() > mostParameters) {
            send();
        }
        add(statement);
        parameters.addAll(values);
    }

    /** Sends what has been added and this statement, which is not prepared, so that its temporary table stays. */
    public void sendAsWritten(String statement) {
        if (!parameters.isEmpty()) {
            send();
        }
        add(statement);
        send();
    }

    /** Does work that uses the connection in another way, after what has been added. */
    public void then(Db.Action work) {
        send();
        db.run(what, work);
    }

    public void send() {
        if (sql.isEmpty()) {
            return;
        }
        try (Results results = parameters.isEmpty()
                ? db.queryAsWritten(what, sql.toString())
                : db.stream(what, sql.toString(), this::bind)) {
            results.drain();
        }
        sql.setLength(0);
        parameters.clear();
    }

    private void bind(PreparedStatement statement) throws SQLException {
        statement.setFetchSize(0);
        Clause.bind(statement, parameters);
    }
}
