package io.typedcdc.processor.read;

import io.typedcdc.internal.model.TableSpec;
import java.util.List;

/**
 * What an entity claims in the database, with the places to blame when another entity claims the same.
 *
 * @param wrappers the names in the order of {@code WrapperFunction.of(spec)}
 * @param columns the members in the order of {@code spec.columns()}
 * @param typedBySnapshot the columns that declare no type, and so have the one that the schema snapshot gives them
 */
public record Declaration(
        TableSpec spec, Site instance, List<Site> wrappers, List<Site> columns, List<String> typedBySnapshot) {}
