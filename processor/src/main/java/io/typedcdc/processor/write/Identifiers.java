package io.typedcdc.processor.write;

import static java.util.Objects.requireNonNull;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import io.typedcdc.CdcNaming;
import io.typedcdc.internal.model.Naming;
import io.typedcdc.processor.model.Entity;
import io.typedcdc.processor.model.EntityColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The names in one generated class: legal, distinct, and the same on every build. */
final class Identifiers {
    /** The methods of Object that a record component may not be named after. */
    private static final List<String> NOT_COMPONENTS =
            List.of("clone", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait");

    final ClassName columns;
    final ClassName key;
    final ClassName mapper;

    private final List<String> constants = new ArrayList<>();
    private final Map<Integer, String> components = new HashMap<>();

    Identifiers(Entity entity) {
        columns = entity.generated().nestedClass("Columns");
        key = entity.generated().nestedClass("Key");
        mapper = entity.generated().nestedClass("Mapper");

        // In an expression, a constant named ISO would hide an enum named ISO.
        Set<String> taken = new HashSet<>();
        for (EntityColumn column : entity.columns()) {
            if (column.enumType() != null) {
                taken.add(column.enumType().topLevelClassName().simpleName());
            }
        }
        for (EntityColumn column : entity.columns()) {
            constants.add(claim(taken, Naming.apply(CdcNaming.UPPER_SNAKE_CASE, column.name())));
        }

        Set<String> takenInKey = new HashSet<>(NOT_COMPONENTS);
        for (int index : entity.spec().key()) {
            components.put(index, claim(takenInKey, entity.columns().get(index).name()));
        }
    }

    /** The name, with underscores added until nothing else has it. */
    static String claim(Set<String> taken, String name) {
        String free = name;
        while (!taken.add(free)) {
            free += "_";
        }
        return free;
    }

    String constantName(int column) {
        return constants.get(column);
    }

    CodeBlock constant(int column) {
        return CodeBlock.of("$L", "Columns." + constants.get(column));
    }

    String component(int column) {
        return requireNonNull(components.get(column));
    }
}
