package io.typedcdc.spi;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A member of a JPA class that generated code cannot name, looked up once. The generated class opens it with a function of its
 * own, so that the entity's module need not be open to this one.
 */
public final class Handle<O, T> {
    private interface Access {
        @Nullable
        Object apply(@Nullable Object owner, @Nullable Object value) throws ReflectiveOperationException;
    }

    private interface Lookup<M> {
        M in(Class<?> type) throws ReflectiveOperationException;
    }

    private final Access reader;
    private final Access writer;

    private Handle(Access reader, Access writer) {
        this.reader = reader;
        this.writer = writer;
    }

    /** A field of the class or of a superclass. It may be final. */
    public static <O, T> Handle<O, T> field(Class<? super O> type, String name, Consumer<AccessibleObject> opener) {
        Field field = find(type, name, level -> level.getDeclaredField(name), opener);
        return new Handle<>((owner, unused) -> field.get(owner), (owner, value) -> {
            field.set(owner, value);
            return null;
        });
    }

    /** A property of the class or of a superclass, which is read and written through its accessors. */
    public static <O, T> Handle<O, T> property(
            Class<? super O> type, String getterName, String setterName, Consumer<AccessibleObject> opener) {
        Method getter = find(type, getterName, level -> level.getDeclaredMethod(getterName), opener);
        Method setter =
                find(type, setterName, level -> level.getDeclaredMethod(setterName, getter.getReturnType()), opener);
        return new Handle<>((owner, unused) -> getter.invoke(owner), (owner, value) -> setter.invoke(owner, value));
    }

    /** The constructor without parameters, for {@link #create()}. */
    public static <T> Handle<Void, T> constructor(Class<? super T> type, Consumer<AccessibleObject> opener) {
        Constructor<?> constructor = find(type, "constructor", unused -> type.getDeclaredConstructor(), opener);
        Access create = (owner, unused) -> constructor.newInstance();
        return new Handle<>(create, create);
    }

    /** Calls the constructor that {@link #constructor} has looked up. */
    public @Nullable T create() {
        return call(reader, null, null);
    }

    /** Reads the field, or calls the getter. */
    public @Nullable T get(O owner) {
        return call(reader, owner, null);
    }

    /** Writes the field, or calls the setter. */
    public void set(O owner, @Nullable T value) {
        call(writer, owner, value);
    }

    @SuppressWarnings("unchecked") // The processor has checked the member's type.
    private @Nullable T call(Access access, @Nullable O owner, @Nullable T value) {
        try {
            return (T) access.apply(owner, value);
        } catch (ReflectiveOperationException e) {
            Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
            if (cause instanceof Error error) {
                throw error;
            }
            throw cause instanceof RuntimeException thrown ? thrown : new IllegalStateException(cause);
        }
    }

    private static <M extends AccessibleObject> M find(
            Class<?> type, String name, Lookup<M> lookup, Consumer<AccessibleObject> opener) {
        ReflectiveOperationException missing = null;
        for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            try {
                M member = lookup.in(level);
                opener.accept(member);
                return member;
            } catch (InaccessibleObjectException e) {
                throw new CdcException(
                        Code.INVALID_ARGUMENT,
                        "Member " + name + " of " + level.getName() + " is closed to the entity's module. In "
                                + level.getModule() + ", open package " + level.getPackageName() + " to that module.",
                        e);
            } catch (ReflectiveOperationException e) {
                missing = e;
            }
        }
        throw new CdcException(
                Code.INVALID_ARGUMENT,
                type.getName() + " has no member " + name + ", which it was compiled with. Compile the entity again; in"
                        + " a native image, register the class for reflection.",
                missing);
    }
}
