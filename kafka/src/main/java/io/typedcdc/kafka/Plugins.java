package io.typedcdc.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Installs connectors for a cluster's workers, each with a class loader of its own, and gives their settings. */
public final class Plugins {
    public static final String OURS = "io.typedcdc.connect.TypedCdcConnector";
    public static final String DEBEZIUM = "io.debezium.connector.sqlserver.SqlServerConnector";

    private static final Map<String, String> CONNECTION = Map.of(
            "serverName", "database.hostname",
            "portNumber", "database.port",
            "user", "database.user",
            "encrypt", "driver.encrypt",
            "trustServerCertificate", "driver.trustServerCertificate");

    private Plugins() {}

    /**
     * Unpacks the archive that {@code cdc.test.archive} names. Without one, as in a build that has not packaged anything, it takes the
     * classes from the class path, without those that read a jar of entities. It adds {@link RemoteDriver}.
     */
    public static void installOurs(Cluster cluster) throws IOException {
        Path plugin = Files.createDirectories(cluster.plugins().resolve("typed-cdc-kafka-connect"));
        String archive = System.getProperty("cdc.test.archive");
        if (archive != null) {
            try (FileSystem zip = FileSystems.newFileSystem(Path.of(archive))) {
                copy(zip.getPath(plugin.getFileName().toString()), plugin);
            }
        } else {
            for (String type : List.of(
                    "io.typedcdc.connect.Settings",
                    "io.typedcdc.Lsn",
                    "io.typedcdc.tools.Entities",
                    "com.microsoft.sqlserver.jdbc.SQLServerDriver")) {
                add(placeOf(type), plugin.resolve(type + ".jar"));
            }
        }
        try (FileSystem jar =
                FileSystems.newFileSystem(plugin.resolve("remote-driver.jar"), Map.of("create", "true"))) {
            for (Class<?> type : RemoteDriver.class.getNestMembers()) {
                String name = "/" + type.getName().replace('.', '/') + ".class";
                Files.createDirectories(jar.getPath(name).getParent());
                try (InputStream bytes = requireNonNull(Plugins.class.getResourceAsStream(name))) {
                    Files.copy(bytes, jar.getPath(name));
                }
            }
            Files.writeString(
                    Files.createDirectories(jar.getPath("/META-INF/services")).resolve("java.sql.Driver"),
                    RemoteDriver.class.getName());
        }
    }

    public static void installDebezium(Cluster cluster) throws IOException {
        Path plugin = Files.createDirectories(cluster.plugins().resolve("debezium"));
        for (String jar : resource("/debezium.classpath").split(File.pathSeparator, -1)) {
            Files.copy(Path.of(jar), plugin.resolve(Path.of(jar).getFileName()));
        }
    }

    /** What Debezium needs of a Babelfish, for its PostgreSQL port. */
    public static String debeziumOnBabelfish() throws IOException {
        return resource("/debezium.sql");
    }

    /** The settings with which either connector reaches the server of a JDBC URL. */
    public static Map<String, String> connection(String url) throws SQLException {
        Map<String, String> settings = new HashMap<>();
        for (DriverPropertyInfo property : new SQLServerDriver().getPropertyInfo(url, null)) {
            if (CONNECTION.containsKey(property.name)) {
                settings.put(CONNECTION.get(property.name), property.value);
            }
        }
        // The driver's list leaves the password out.
        settings.put("database.password", url.replaceFirst("(?i).*;password=([^;]*).*", "$1"));
        return settings;
    }

    /** The jar or folder that has a class, which is not loaded for this. */
    public static Path placeOf(String type) {
        String name = type.replace('.', '/') + ".class";
        String url = requireNonNull(Plugins.class.getResource("/" + name), type).toString();
        return Path.of(URI.create(url.substring(0, url.length() - name.length()).replaceAll("^jar:|!/$", "")));
    }

    static String resource(String name) throws IOException {
        try (InputStream text = requireNonNull(Plugins.class.getResourceAsStream(name), name)) {
            return new String(text.readAllBytes(), UTF_8).strip();
        }
    }

    private static void add(Path place, Path jar) throws IOException {
        if (Files.isRegularFile(place)) {
            Files.copy(place, jar);
            return;
        }
        try (FileSystem target = FileSystems.newFileSystem(jar, Map.of("create", "true"))) {
            copy(place, target.getPath("/"));
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = to.resolve(from.relativize(file).toString());
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
            }
        }
    }
}
