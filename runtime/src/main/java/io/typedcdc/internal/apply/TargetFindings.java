package io.typedcdc.internal.apply;

import io.typedcdc.DriftFinding;
import io.typedcdc.DriftFinding.Kind;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.drift.Findings;
import io.typedcdc.internal.drift.Findings.Sides;
import io.typedcdc.internal.drift.Findings.Subject;
import io.typedcdc.internal.model.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What is wrong with one target table, and the statements that its remedies give. */
final class TargetFindings {
    private final RowShape<?, ?> shape;
    private final Findings findings;
    private final Map<String, String> statementsByRemedy = new HashMap<>();

    TargetFindings(RowShape<?, ?> shape, TableName table) {
        this.shape = shape;
        this.findings = new Findings(shape.writtenSpec().entity(), table, List.of());
    }

    void add(Kind kind, Subject subject, Sides sides, String problem, String remedy) {
        findings.breaking(kind, subject, sides, problem, remedy);
    }

    List<DriftFinding> list() {
        return findings.list();
    }

    Optional<String> statement(DriftFinding finding) {
        return Optional.ofNullable(statementsByRemedy.get(finding.remedy()));
    }

    Subject subject(int index) {
        return new Subject(
                shape.member(index).orElse(null), shape.columns().get(index).name());
    }

    String run(String statement) {
        return run("Run: ", statement);
    }

    /** A remedy that ends in a statement, which {@link #statement} then knows. */
    String run(String advice, String statement) {
        String remedy = advice + statement + ";";
        statementsByRemedy.put(remedy, statement);
        return remedy;
    }

    static String describe(CatalogColumn column) {
        return column.type() + (column.nullable() ? " NULL" : " NOT NULL");
    }
}
