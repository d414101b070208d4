package io.typedcdc.contract.drift;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.contract.engine.TestDatabase;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** A source with tables in two schemas, and an empty target. */
abstract class RunCase extends ProjectCase {
    TestDatabase target;

    @BeforeEach
    final void createTables(TestDatabase empty) {
        target = empty;
        project.useTarget(empty);
        db.execute("CREATE SCHEMA Sales");
        db.execute("CREATE TABLE Sales.Orders (OrderId int PRIMARY KEY, Note varchar(20), Ssn varchar(11) NOT NULL)");
        db.execute("INSERT INTO Sales.Orders VALUES (1, 'one', '111')");
    }

    /** The words of the line are its arguments. */
    final Project.Run command(String line) {
        return Project.run(project.environment, line.split(" ", -1));
    }

    final Project.Run once(String options) {
        return command("run --once " + options);
    }

    /** Runs the command that a message gives, as a shell would. */
    final Project.Run follow(String message, String... more) {
        Matcher remedy = Pattern.compile("run: typed-cdc (.*)").matcher(message);
        assertThat(remedy.find()).as(message).isTrue();
        Stream<String> words = Pattern.compile("'([^']*)'|\\S+")
                .matcher(remedy.group(1))
                .results()
                .map(word -> word.group(1) == null ? word.group() : word.group(1));
        return Project.run(
                project.environment, Stream.concat(words, Stream.of(more)).toArray(String[]::new));
    }

    final void migrate(String message) {
        follow(message, "--yes", "--migration", project.migration.toString()).expect(0);
        db.heartbeat();
    }

    final void assertSourceUnchanged() {
        assertThat(db.column("SELECT name FROM sys.tables WHERE is_tracked_by_cdc = 1"))
                .isEmpty();
    }

    final List<Object> targetColumns(String table) {
        return target.column(
                "SELECT LOWER(name) FROM sys.columns WHERE object_id = OBJECT_ID(N'" + table + "') ORDER BY column_id");
    }
}
