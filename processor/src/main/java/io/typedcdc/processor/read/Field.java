package io.typedcdc.processor.read;

import io.typedcdc.internal.model.Naming;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.type.TypeMirror;

/**
 * An instance field or JPA property of the entity, or of a type that it embeds or refers to.
 *
 * @param type as a member of its holder, with type variables resolved
 * @param path from the entity, such as {@code address.city}
 * @param pair the names of the getter and the setter, if JPA goes through them; otherwise empty
 */
record Field(Element element, String name, TypeMirror type, String path, Annotations annotations, List<String> pair) {

    /** What follows "get" or "set" under the conventions of JavaBeans and Lombok. */
    static List<String> propertyNames(String field) {
        List<String> names = new ArrayList<>(List.of(Naming.capitalize(field), field));
        if (field.length() > 2 && field.startsWith("is") && !Character.isLowerCase(field.charAt(2))) {
            names.add(field.substring(2));
        }
        return names;
    }

    static List<String> getterNames(String field) {
        List<String> names = new ArrayList<>();
        for (String property : propertyNames(field)) {
            names.add("get" + property);
            names.add("is" + property);
        }
        names.add(field);
        return names;
    }
}
