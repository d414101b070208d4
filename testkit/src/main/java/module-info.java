/** An in-process stand-in for SQL Server with Change Data Capture, for tests. */
// H2 has no module descriptor.
@SuppressWarnings("requires-automatic")
module io.typedcdc.testkit {
    requires transitive io.typedcdc;
    // The jar has its own copy of H2, which needs these two.
    requires java.management;
    requires java.naming;
    requires java.sql.rowset;
    requires static com.h2database;
    requires static org.jspecify;
    requires static org.junit.jupiter.api;

    exports io.typedcdc.testkit;
    // H2 calls the functions and the trigger of H2Callbacks by reflection.
    exports io.typedcdc.testkit.internal.h2 to
            com.h2database;
}
