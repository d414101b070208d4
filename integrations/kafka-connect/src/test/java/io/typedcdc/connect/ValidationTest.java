package io.typedcdc.connect;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.testkit.EmbeddedSqlServer;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValidationTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final EmbeddedSqlServer db = rig.database("shop", "T (id int PRIMARY KEY, n int)");

    static Map<String, List<String>> problems(Map<String, String> config) {
        return new TypedCdcConnector()
                .validate(config).configValues().stream()
                        .filter(value -> !value.errorMessages().isEmpty())
                        .collect(toMap(ConfigValue::name, ConfigValue::errorMessages));
    }

    @Test
    void soundSettingsPassAndSoDoDebeziumsThatChangeNoRecord() {
        rig.config.putAll(Map.of("schema.history.internal.kafka.topic", "history", "binary.handling.mode", "bytes"));

        assertThat(problems(rig.config)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            topic.prefix              | a b          | Use letters
            database.names            | shop,SHOP    | each database once
            database.names            | a b,a_b      | different prefixes
            table.include.list        | dbo.U{1\\,3} | no captured table
            database.names            | shop,nowhere | Cannot open database nowhere
            database.hostname         | both         | either this or database.url
            database.port             | 0            | at least 1
            database.url              | jdbc:no:pw=x | not valid
            table.include.list        | dbo.(        | no regular expression
            table.include.list        | dbo.T,dbo.U  | matches dbo.U
            table.include.list        | T            | no captured table
            table.exclude.list        | shop.dbo.T   | leaves nothing out
            column.exclude.list       | dbo.T.nope   | matches dbo.T.nope
            column.blacklist          | dbo.T.n      | lacks that setting
            entities.jar              | missing.jar  | has no entities
            snapshot.mode             | always       | initial, no_data
            binary.handling.mode      | hex          | lacks that setting
            column.mask.with.3.chars  | dbo.T.n      | lacks that setting
            """)
    void aBadSettingIsReportedOnItsField(String setting, String value, String words) {
        rig.config.put(setting, value);

        assertThat(problems(rig.config)).containsOnlyKeys(setting);
        assertThat(problems(rig.config).get(setting)).singleElement().asString().contains(words);
    }

    @Test
    void missingSettingsAreReported() {
        assertThat(problems(Map.of())).containsOnlyKeys("topic.prefix", "database.names", "database.hostname");
    }

    @Test
    void aWrongPasswordIsReportedOnceAndNeverShown() {
        rig.database("other", "T (id int PRIMARY KEY)");
        rig.config.put("database.password", "hunter2");

        assertThat(problems(rig.config)).containsOnlyKeys("database.user", "database.password");
        assertThat(problems(rig.config).get("database.password")).hasSize(1);
        assertThat(new TypedCdcConnector().validate(rig.config).configValues().toString())
                .doesNotContain("hunter2");
        assertThat(Settings.definition().configKeys().get("database.password").type)
                .isEqualTo(ConfigDef.Type.PASSWORD);
    }

    @Test
    void aMissingRightIsReportedOnTheUser() {
        Databases.faults =
                sql -> sql.contains("cdc.change_tables") ? new SQLException("SELECT was denied.", "S0005", 229) : null;

        assertThat(problems(rig.config)).containsOnlyKeys("database.user");
        assertThat(problems(rig.config).toString()).contains("GRANT SELECT ON SCHEMA::cdc");
    }

    @Test
    void aDatabaseWithoutCdcIsReportedOnTheTables() {
        db.execute("EXEC sys.sp_cdc_disable_db");

        assertThat(problems(rig.config).get("table.include.list"))
                .singleElement()
                .asString()
                .contains("sp_cdc_enable_table");
    }

    @Test
    void tablesThatWouldShareATopicAreRefused() {
        for (String table : List.of("a b", "a_b")) {
            db.execute("CREATE TABLE [" + table + "] (id int PRIMARY KEY)");
            Rig.capture(db, table, "instance" + table.indexOf(' '));
        }

        assertThat(problems(rig.config).toString()).contains("would share the topic erp.shop.dbo.a_b");
    }

    @Test
    void exactlyOnceIsPromisedWithTheConnectorsOwnBoundaries() {
        assertThat(new TypedCdcConnector().exactlyOnceSupport(rig.config)).isEqualTo(ExactlyOnceSupport.SUPPORTED);
        rig.config.remove("transaction.boundary");
        assertThat(new TypedCdcConnector().exactlyOnceSupport(rig.config)).isEqualTo(ExactlyOnceSupport.UNSUPPORTED);
    }
}
