package io.typedcdc.processor.model;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.TypeName;
import org.jspecify.annotations.Nullable;

/**
 * The Java side of a column.
 *
 * @param name a camel-case name from which its constant and its key component are named
 * @param member its path from the entity
 * @param column its column's position in the table's spec
 * @param codec an expression of type {@code Codec<type>}
 * @param enumType the enum that {@code codec} names, if any
 */
public record EntityColumn(
        String name,
        String member,
        int column,
        TypeName type,
        CodeBlock codec,
        @Nullable ClassName enumType) {}
