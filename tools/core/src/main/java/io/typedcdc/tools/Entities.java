package io.typedcdc.tools;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.internal.drift.SchemaReader;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.ListTable;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.processor.drift.EntitiesFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** The entities of a compiled module, read from the list that the processor writes. None of the user's code is run. */
public record Entities(List<EntitiesFile.Entry> entries) {

    /**
     * Reads the lists of one or more modules.
     *
     * @param places compiler output folders and jars
     * @param names simple or qualified names of the entities to keep; empty for all
     */
    public static Entities load(List<Path> places, List<String> names) {
        List<EntitiesFile.Entry> all = places.stream()
                .flatMap(place -> entriesIn(place).orElseThrow(() -> none(place)).stream())
                .distinct()
                .toList();
        for (String name : names) {
            if (all.stream().noneMatch(entry -> isCalled(entry.spec(), name))) {
                throw new CdcException(
                        Code.INVALID_ARGUMENT,
                        "There is no entity " + name + " in " + places
                                + ". Give the simple or qualified name of a @CdcEntity type.");
            }
        }
        if (all.isEmpty()) {
            throw none(places.get(0));
        }
        return new Entities(all.stream()
                .filter(entry -> names.isEmpty() || names.stream().anyMatch(name -> isCalled(entry.spec(), name)))
                .toList());
    }

    /**
     * Refuses a list that is older than one of its entities' source files. A build that fails early leaves the earlier list in
     * place, and so does Gradle after any failure.
     */
    public Entities requireCompiled(List<Path> places, List<Path> sourceRoots) {
        for (Path place : places) {
            Path folder = place.resolve(EntitiesFile.FOLDER);
            for (File list : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
                EntitiesFile.read(list.toPath()).stream()
                        .filter(entries::contains)
                        .flatMap(entry -> SourceLines.fileOf(entry.spec().entity(), sourceRoots).stream())
                        .filter(source -> source.toFile().lastModified() > list.lastModified())
                        .findFirst()
                        .ifPresent(source -> {
                            throw new CdcException(
                                    Code.INVALID_ARGUMENT,
                                    source + " has changed since it was compiled into " + place
                                            + ". Compile from clean, and run this again; the drift check may fail that compilation.");
                        });
            }
        }
        return this;
    }

    public List<TableSpec> specs() {
        return entries.stream().map(EntitiesFile.Entry::spec).toList();
    }

    /** As they will be compiled once the schema snapshot has been written again. */
    Entities typedBy(DataSource source) {
        try (Db db = Db.open(source, "source")) {
            SourceSchema schema = SchemaReader.tables(
                    db, specs().stream().map(TableSpec::table).toList());
            return new Entities(entries.stream()
                    .map(entry -> new EntitiesFile.Entry(entry.typedBy(schema), entry.typedBySnapshot()))
                    .toList());
        }
    }

    Entities of(Set<TableName> tables) {
        return new Entities(entries.stream()
                .filter(entry -> tables.contains(entry.spec().table()))
                .toList());
    }

    /** Empty if the place has no list. */
    static Optional<List<TableSpec>> find(Path place) {
        return entriesIn(place).map(found -> new Entities(found).specs());
    }

    private static Optional<List<EntitiesFile.Entry>> entriesIn(Path place) {
        try {
            if (!Files.isRegularFile(place)) {
                return read(place);
            }
            try (FileSystem jar = FileSystems.newFileSystem(place)) {
                return read(jar.getPath("/"));
            }
        } catch (ProviderNotFoundException e) {
            throw none(place);
        } catch (IOException e) {
            throw Failures.ofFile("read", place, e);
        }
    }

    private static Optional<List<EntitiesFile.Entry>> read(Path root) throws IOException {
        Path folder = root.resolve(EntitiesFile.FOLDER);
        if (!Files.isDirectory(folder)) {
            return Optional.empty();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return Optional.of(files.sorted()
                    .flatMap(file -> EntitiesFile.read(file).stream())
                    .toList());
        }
    }

    private static boolean isCalled(TableSpec spec, String name) {
        return spec.entity().equals(name) || spec.entity().endsWith("." + name);
    }

    private static CdcException none(Path place) {
        return new CdcException(
                Code.INVALID_ARGUMENT,
                place
                        + " has no entities. Compile with typed-cdc-processor first, and name the folder or jar that has the classes.");
    }

    /** For what reads and writes raw rows only. */
    List<CdcTable<?, ?>> tables() {
        return specs().stream().<CdcTable<?, ?>>map(ListTable::of).toList();
    }

    /** Those that can be replicated. */
    List<CdcTable<?, ?>> keyedTables() {
        return tables().stream().filter(table -> !table.keyColumns().isEmpty()).toList();
    }
}
