package io.typedcdc.tools;

import io.typedcdc.CdcNaming;
import io.typedcdc.internal.model.Naming;
import io.typedcdc.internal.model.SqlType;
import java.util.regex.Pattern;

/** Guesses from a column's name that its values should not be copied around. */
final class Secrets {
    static final String IN_JAVA = "Remove its member, or hide it with Replica.leaveOut or Replica.hash.";

    private static final String WORDS =
            "(?:.*_)?(?:pass_?(?:word|wd|phrase)(?:hash|salt)?|pwd|secret|token|salt|credentials?|(?:api|access|private)_?key"
                    + "|(?:credit_?)?card_?(?:number|num|no)|credit_?card|cvv2?|cvc|iban|pin|ssn|social_security(?:_number|_no)?"
                    + "|passport(?:_number|_no)?|(?:national|tax)_?id(?:_?number)?)s?";
    private static final Pattern ENDING = Pattern.compile(WORDS);
    private static final Pattern ANYWHERE = Pattern.compile(WORDS + "(?:_.*)?");

    private Secrets() {}

    /** A flag, a time or a count is about a secret, as in {@code password_changed_at}, and is none itself. */
    static boolean looksLikeOne(String column, SqlType type) {
        String words = Naming.inTarget(CdcNaming.SNAKE_CASE, column);
        return switch (type.family()) {
            case TEXT, BINARY, VARIANT -> ANYWHERE.matcher(words).matches();
            case INTEGER, DECIMAL, GUID -> ENDING.matcher(words).matches();
            default -> false;
        };
    }
}
