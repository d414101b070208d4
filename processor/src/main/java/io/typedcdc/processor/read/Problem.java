package io.typedcdc.processor.read;

import javax.annotation.processing.Messager;
import javax.tools.Diagnostic;

/** One compile error, or a note. */
public record Problem(Mistake kind, Site site, String message) {
    public boolean isError() {
        return kind != Mistake.NOTE;
    }

    public void report(Messager messager) {
        String text = kind.tag() + " " + message;
        Diagnostic.Kind level = isError() ? Diagnostic.Kind.ERROR : Diagnostic.Kind.NOTE;
        if (site.annotation() == null) {
            messager.printMessage(level, text, site.element());
        } else if (site.value() == null) {
            messager.printMessage(level, text, site.element(), site.annotation());
        } else {
            messager.printMessage(level, text, site.element(), site.annotation(), site.value());
        }
    }
}
