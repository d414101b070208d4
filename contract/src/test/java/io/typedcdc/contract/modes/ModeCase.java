package io.typedcdc.contract.modes;

import io.typedcdc.CdcSync;
import io.typedcdc.DriftCheck;
import io.typedcdc.Replica;
import io.typedcdc.contract.apply.TargetCase;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Collectors;

abstract class ModeCase extends TargetCase {
    static final Replica<Part, PartCdc.Key> PARTS = Replica.of(PartCdc.TABLE);

    void installParts() {
        install(Part.DDL + "; INSERT INTO part (id, name, qty) VALUES (1, 'bolt', 10), (2, 'nut', 20)", PartCdc.TABLE);
    }

    CdcSync syncOf(Replica<?, ?> replica) {
        return sync().replicate(replica).createMissingTables().build();
    }

    /** Commits at a time that no other commit has, and returns that time. */
    LocalDateTime commitAlone(String statements) {
        source.mark();
        commit(statements);
        source.awaitCapture();
        return (LocalDateTime)
                source.scalar(
                        "SELECT sys.fn_cdc_map_lsn_to_time((SELECT TOP (1) [__$start_lsn] FROM cdc.dbo_part_CT ORDER BY 1 DESC))");
    }

    /** Runs the statement that the drift check's first finding ends with. */
    void followRemedy(Replica<?, ?> replica) {
        String remedy = DriftCheck.run(source.dataSource(), target.dataSource(), List.of(replica))
                .findings()
                .get(0)
                .remedy();
        target.execute(remedy.substring(remedy.indexOf("un: ") + "un: ".length()));
    }

    /** Takes names in brackets, which stand for the target's own quotes. */
    List<List<Object>> query(String query) {
        return target.query(quoting(query));
    }

    List<Object> column(String query) {
        return target.column(quoting(query));
    }

    void execute(String script) {
        target.execute(quoting(script));
    }

    private String quoting(String sql) {
        return kind.name().equals("MARIADB") ? sql.replaceAll("[\\[\\]]", "`") : sql.replaceAll("[\\[\\]]", "\"");
    }

    /** Each row as its values with spaces between them. */
    List<String> lines(String query) {
        return query(query).stream()
                .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining(" ")))
                .toList();
    }
}
