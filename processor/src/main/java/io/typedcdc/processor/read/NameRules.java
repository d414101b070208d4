package io.typedcdc.processor.read;

import io.typedcdc.CdcNaming;
import io.typedcdc.internal.model.Naming;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns Java's and JPA's names into the database's.
 *
 * @param hibernate the major version, on which names depend; 0 if the compiler sees no Hibernate
 */
record NameRules(CdcNaming naming, int hibernate) {
    private static final String PART = "\\[[^\\]]+\\]|\"[^\"]+\"|`[^`]+`|[^.\\[\"`]+";
    private static final Pattern QUALIFIED = Pattern.compile("(?:(?:" + PART + ")\\.)?(" + PART + ")\\.(" + PART + ")");

    /** A table's name, which may have its schema in front. */
    record Table(Optional<SqlName> schema, SqlName name) {}

    String ofJava(String name) {
        return isBoot() ? Naming.springBoot(name, hibernate >= 7) : Naming.apply(naming, name);
    }

    Optional<SqlName> ofJpa(Optional<Annotated> annotation, String attribute) {
        return SqlName.of(annotation, attribute).map(name -> new SqlName(ofJpa(name.text()), name.site()));
    }

    /** Hibernate accepts three kinds of delimiter, and from version 7 on Boot's strategy leaves a delimited name alone. */
    String ofJpa(String text) {
        String ends = text.length() < 2 ? "" : "" + text.charAt(0) + text.charAt(text.length() - 1);
        boolean delimited = ends.equals("\"\"") || ends.equals("``") || ends.equals("[]");
        String bare = delimited ? text.substring(1, text.length() - 1) : text;
        return isBoot() && !(delimited && hibernate >= 7) ? ofJava(bare) : bare;
    }

    /**
     * A provider passes {@code dbo.X} on to the server as it is, unless Boot's strategy has made {@code dbo_x} of it. From version
     * 6 on, Hibernate quotes it as one name, and only {@code [dbo].[X]} gets through.
     */
    Optional<Table> table(Optional<Annotated> annotation, String attribute) {
        return SqlName.of(annotation, attribute).map(name -> {
            Matcher parts = QUALIFIED.matcher(name.text());
            String converted = ofJpa(name.text());
            boolean getsThrough = hibernate < 6 || name.text().contains("].[");
            return getsThrough && converted.contains(".") && parts.matches()
                    ? new Table(
                            Optional.of(new SqlName(ofJpa(parts.group(1)), name.site())),
                            new SqlName(ofJpa(parts.group(2)), name.site()))
                    : new Table(Optional.empty(), new SqlName(converted, name.site()));
        });
    }

    /** JPA's default for the column that refers to another. */
    String ofJoin(String member, String target) {
        return isBoot() ? ofJava(member + "_" + target) : ofJava(member) + "_" + target;
    }

    boolean isBoot() {
        return naming == CdcNaming.SPRING_BOOT;
    }
}
