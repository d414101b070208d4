package io.typedcdc.processor;

import com.google.auto.service.AutoService;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;

/**
 * Makes Gradle show JPA's converters and subclasses to every incremental build, which it does for the annotations of an
 * aggregating processor. {@link EntityProcessor} would otherwise miss those that have not changed. {@code @Entity} is not among
 * the annotations, as every entity would then be generated again.
 */
@AutoService(Processor.class)
public final class JpaTypesProcessor extends AbstractProcessor {
    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    public Set<String> getSupportedAnnotationTypes() {
        return Set.of(
                "jakarta.persistence.Converter",
                "javax.persistence.Converter",
                "jakarta.persistence.DiscriminatorValue",
                "javax.persistence.DiscriminatorValue");
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        return false;
    }
}
