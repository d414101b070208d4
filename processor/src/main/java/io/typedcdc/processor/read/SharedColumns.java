package io.typedcdc.processor.read;

import static java.util.Objects.requireNonNull;

import io.typedcdc.processor.read.Member.Basic;
import io.typedcdc.processor.read.Member.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives each member its column. Under JPA several can have the same: a read-only copy, references with a column in common, and
 * members of different subclasses.
 */
final class SharedColumns {
    /** The members of each column; the first speaks for it. */
    private final List<List<Basic>> groups = new ArrayList<>();

    private final Map<List<Object>, Integer> columnOf = new HashMap<>();
    private final Map<List<Object>, Integer> positionOf = new HashMap<>();
    private final List<Basic> members = new ArrayList<>();

    /** @param classes the members of each class that a row can be */
    SharedColumns(Context context, List<List<Basic>> classes) {
        Map<String, Integer> byName = new HashMap<>();
        for (List<Basic> ofClass : classes) {
            Set<String> owned = new HashSet<>();
            for (Basic member : ofClass) {
                String name = SqlName.fold(member.name().text());
                boolean isRival = (member.role() == Role.OWNER || !context.isJpa) && !owned.add(name);
                if (columnOf.containsKey(identity(member))) {
                    continue;
                }
                // A rival gets a column of the same name, which ColumnRules reports.
                int column = isRival ? groups.size() : byName.computeIfAbsent(name, it -> groups.size());
                if (column == groups.size()) {
                    groups.add(new ArrayList<>());
                }
                groups.get(column).add(member);
                columnOf.put(identity(member), column);
            }
        }
        for (List<Basic> group : groups) {
            group.sort(Comparator.<Basic, Boolean>comparing(member -> member.key() == null)
                    .thenComparing(Basic::role));
            members.add(group.get(0));
        }
        groups.forEach(group -> members.addAll(group.subList(1, group.size())));
        members.forEach(member -> positionOf.put(identity(member), positionOf.size()));
    }

    /** One member for each of the table's columns. */
    List<Basic> columns() {
        return members.subList(0, groups.size());
    }

    /** Those of {@link #columns()}, and then the others. */
    List<Basic> members() {
        return members;
    }

    /** Among {@link #members()}. */
    int positionOf(Basic member) {
        return requireNonNull(positionOf.get(identity(member)));
    }

    int columnOf(Basic member) {
        return requireNonNull(columnOf.get(identity(member)));
    }

    /** A read-only copy may be out of date in an object that user code has made. */
    boolean isWritten(Basic member) {
        return member.role() != Role.READ_ONLY
                || groups.get(columnOf(member)).stream().allMatch(other -> other.role() == Role.READ_ONLY);
    }

    /** The same for an inherited member in every subclass. */
    private static List<Object> identity(Basic member) {
        return List.of(
                member.field().element(), member.field().path(), member.name().text());
    }
}
