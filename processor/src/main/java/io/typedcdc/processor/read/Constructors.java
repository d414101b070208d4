package io.typedcdc.processor.read;

import static java.util.stream.Collectors.joining;

import com.palantir.javapoet.TypeName;
import io.typedcdc.processor.read.Member.Members;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Chooses the constructor: one whose parameters all match fields by name and type. */
final class Constructors {
    /**
     * @param parameters the field behind each parameter
     * @param unset mapped fields that neither this constructor nor a setter can fill
     * @param isOverloaded whether the arguments' exact types decide which constructor runs
     */
    record Choice(ExecutableElement element, List<Field> parameters, List<Field> unset, boolean isOverloaded) {}

    private final Context context;
    private final Members members;
    private final Accessors accessors;
    private final Map<String, Field> fields = new LinkedHashMap<>();
    private final List<ExecutableElement> all;

    Constructors(Context context, Members members, Accessors accessors) {
        this.context = context;
        this.members = members;
        this.accessors = accessors;
        members.leftOut().forEach(field -> fields.put(field.name(), field));
        members.mapped().forEach(member -> fields.put(member.field().name(), member.field()));
        this.all = ElementFilter.constructorsIn(members.type().asElement().getEnclosedElements());
    }

    /** The one that leaves the fewest members unset, then makes up the fewest arguments, then takes the most. */
    Optional<Choice> choose() {
        Set<Field> leftOut = new HashSet<>(members.leftOut());
        return all.stream()
                .filter(context::isCallable)
                .flatMap(constructor -> match(constructor).stream())
                .min(Comparator.<Choice>comparingInt(choice -> choice.unset().size())
                        .thenComparingLong(choice -> choice.parameters().stream()
                                .filter(leftOut::contains)
                                .count())
                        .thenComparingInt(choice -> -choice.parameters().size())
                        .thenComparing(choice ->
                                choice.parameters().stream().map(Field::name).collect(joining(","))));
    }

    /** The one that Hibernate calls, however private. */
    Optional<Choice> withoutParameters() {
        return all.stream()
                .filter(constructor -> constructor.getParameters().isEmpty())
                .findFirst()
                .map(constructor -> new Choice(constructor, List.of(), List.of(), false));
    }

    /** Why no constructor matches: the first parameter that fails in the longest one that could be called. */
    void reportNone() {
        TypeElement type = (TypeElement) members.type().asElement();
        Optional<ExecutableElement> longest = all.stream()
                .filter(context::isCallable)
                .max(Comparator.comparingInt(
                        constructor -> constructor.getParameters().size()));
        String remedy = " Add a constructor whose parameters match fields by name and type, or one without parameters.";
        if (longest.isEmpty()) {
            context.error(
                    Mistake.NO_CONSTRUCTOR,
                    Site.of(type),
                    type.getSimpleName() + " has no constructor that is visible to the generated class and throws no"
                            + " checked exception." + remedy);
            return;
        }
        List<? extends TypeMirror> types = accessors.signature(longest.get()).getParameterTypes();
        for (int i = 0; i < types.size(); i++) {
            VariableElement parameter = longest.get().getParameters().get(i);
            String name = parameter.getSimpleName().toString();
            Field field = fields.get(name);
            if (field == null || !accessors.sameValue(types.get(i), field.type())) {
                String fault = field != null
                        ? "is not a " + TypeName.get(field.type()) + " like its field."
                        : "matches no field." + Spelling.suggest(name, fields.keySet());
                context.error(
                        Mistake.NO_CONSTRUCTOR,
                        Site.of(parameter),
                        "Parameter " + name + " of the constructor of " + type.getSimpleName() + " " + fault + remedy
                                + (name.matches("arg\\d+") ? " A compiled class needs -parameters or -g." : ""));
            }
        }
    }

    private Optional<Choice> match(ExecutableElement constructor) {
        List<? extends TypeMirror> types = accessors.signature(constructor).getParameterTypes();
        List<String> names = parameterNames(constructor);
        if (names.size() != types.size()) {
            return Optional.empty();
        }
        List<Field> parameters = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
            Field field = fields.get(names.get(i));

            if (field == null || !accepts(types.get(i), field)) {
                return Optional.empty();
            }
            parameters.add(field);
        }
        Set<String> taken = new HashSet<>(names);
        List<Field> unset = members.mapped().stream()
                .map(Member::field)
                .filter(field ->
                        !taken.contains(field.name()) && accessors.setter(field).isEmpty())
                .toList();
        long sameArity = all.stream()
                .filter(other -> other.isVarArgs() || other.getParameters().size() == types.size())
                .count();
        return Optional.of(new Choice(constructor, parameters, unset, sameArity > 1 || constructor.isVarArgs()));
    }

    private boolean accepts(TypeMirror parameter, Field field) {
        // Only a member that is left out can be unresolved, and it may wait for this very entity's generated class.
        if (parameter.getKind() == TypeKind.ERROR && field.type().getKind() == TypeKind.ERROR) {
            return true;
        }
        return isRecord()
                ? context.types.isSameType(parameter, field.type())
                : accessors.sameValue(parameter, field.type());
    }

    /** A record is built by its canonical constructor, whose parameter names a class file may lack. */
    private List<String> parameterNames(ExecutableElement constructor) {
        List<? extends Element> named = isRecord()
                ? ((TypeElement) members.type().asElement()).getRecordComponents()
                : constructor.getParameters();
        return named.stream().map(each -> each.getSimpleName().toString()).toList();
    }

    private boolean isRecord() {
        return members.type().asElement().getKind() == ElementKind.RECORD;
    }
}
