package io.typedcdc.internal.sink;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.value.ValueText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Named values as Java properties, all ASCII, so that any database holds them. */
final class Fields {
    private final Properties properties = new Properties();

    static Fields parse(String text) {
        Fields fields = new Fields();
        try {
            fields.properties.load(new StringReader(text));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return fields;
    }

    /** Leaves out a null. */
    Fields put(String key, @Nullable Object value) {
        if (value != null) {
            properties.setProperty(key, ValueText.format(value));
        }
        return this;
    }

    Fields putList(String key, Collection<String> values) {
        int index = 0;
        for (String value : values) {
            put(key + "." + index++, value);
        }
        return this;
    }

    Fields putAll(String key, Fields part) {
        part.properties.forEach((name, value) -> properties.put(key + "." + name, value));
        return this;
    }

    /** What {@link #putAll} put under this key. */
    Fields part(String key) {
        Fields part = new Fields();
        properties.stringPropertyNames().stream()
                .filter(name -> name.startsWith(key + "."))
                .forEach(name -> part.put(name.substring(key.length() + 1), get(name)));
        return part;
    }

    boolean has(String key) {
        return properties.containsKey(key);
    }

    String get(String key, String otherwise) {
        return properties.getProperty(key, otherwise);
    }

    /** @throws IllegalArgumentException if it is missing */
    String get(String key) {
        String value = properties.getProperty(key);
        if (value == null) {
            throw new IllegalArgumentException("it has no " + key);
        }
        return value;
    }

    /** The values whose keys begin with this, by the rest of the key. */
    Map<String, String> under(String prefix) {
        return properties.stringPropertyNames().stream()
                .filter(key -> key.startsWith(prefix))
                .collect(Collectors.toMap(key -> key.substring(prefix.length()), this::get));
    }

    List<String> list(String key) {
        return Stream.iterate(0, index -> index + 1)
                .map(index -> key + "." + index)
                .takeWhile(this::has)
                .map(this::get)
                .toList();
    }

    @Nullable
    LocalDateTime time(String key) {
        return has(key) ? LocalDateTime.parse(get(key)) : null;
    }

    @Override
    public String toString() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            properties.store(bytes, null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toString(StandardCharsets.US_ASCII)
                .lines()
                .filter(line -> !line.startsWith("#"))
                .sorted()
                .collect(joining("\n"));
    }
}
