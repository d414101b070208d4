package io.typedcdc.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.tools.Failures;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.reader.UnicodeReader;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * A YAML file whose keys are the options of {@code run}. Every command takes from it the options that it has, so one file
 * describes a sync to all of them. No message quotes a value, which may be a URL with a password.
 */
final class OptionsFile {
    static final String OPTION = "--config";

    private static final Set<String> NOT_IN_A_FILE = Set.of(OPTION, "--help", "--version");

    private final Path file;

    private OptionsFile(Path file) {
        this.file = file;
    }

    /** Adds the file's options to the arguments. An argument replaces the file's value, and adds to a list. */
    static String[] expand(CommandLine root, String... arguments) {
        CommandLine command = root;
        int start = 0;
        List<String> files = new ArrayList<>();
        for (int i = 0; i < arguments.length; i++) {
            if (i > 0 && arguments[i - 1].equals(OPTION)) {
                files.add(arguments[i]);
            } else if (arguments[i].startsWith(OPTION + "=")) {
                files.add(arguments[i].substring(OPTION.length() + 1));
            } else if (command.getSubcommands().containsKey(arguments[i])) {
                command = requireNonNull(command.getSubcommands().get(arguments[i]));
                start = i + 1;
            }
        }
        if (files.size() > 1) {
            throw new CdcException(Code.INVALID_ARGUMENT, "Give " + OPTION + " only once.");
        }
        List<String> all = new ArrayList<>(List.of(arguments));
        for (String name : files) {
            Set<String> given =
                    all.stream().map(argument -> argument.split("=", -1)[0]).collect(toSet());
            CommandSpec run = requireNonNull(root.getSubcommands().get("run")).getCommandSpec();
            all.addAll(start, new OptionsFile(Path.of(name)).arguments(run, command.getCommandSpec(), given));
        }
        return all.toArray(String[]::new);
    }

    private List<String> arguments(CommandSpec run, CommandSpec command, Set<String> given) {
        List<String> arguments = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (NodeTuple entry : entries()) {
            Node key = entry.getKeyNode();
            String name = "--" + text(key);
            OptionSpec known = run.optionsMap().get(name);
            if (known == null || NOT_IN_A_FILE.contains(name)) {
                throw refusal(
                        key.getStartMark(),
                        (text(key).matches("[\\w -]{1,30}") ? "There is no option " + text(key) : "This is no option")
                                + ". The keys are the options of `typed-cdc run --help`, without the first two dashes.");
            }
            if (!seen.add(name)) {
                throw refusal(
                        key.getStartMark(),
                        text(key) + " is given twice. Give it once, with a list if it has several values.");
            }
            List<String> values = values(entry.getValueNode());
            if (!known.isMultiValue() && values.size() != 1) {
                throw refusal(key.getStartMark(), text(key) + " takes one value.");
            }
            OptionSpec own = command.optionsMap().get(name);
            if (own != null && (known.isMultiValue() || !given.contains(name))) {
                values.forEach(value -> arguments.add(name + "=" + value));
            }
        }
        return arguments;
    }

    /** Nodes and not objects, so that every value stays the text that was typed. */
    private List<NodeTuple> entries() {
        try (Reader text = new UnicodeReader(Files.newInputStream(file))) {
            if (new Yaml().compose(text) instanceof MappingNode options) {
                return options.getValue();
            }
            throw refusal(null, "It has no options. Write one on each line, such as: table: 'Sales.*'");
        } catch (MarkedYAMLException e) {
            throw refusal(
                    e.getProblemMark(),
                    "This is not YAML. Write key: value, indent with spaces, and put a pattern or a URL in single quotes.");
        } catch (YAMLException e) {
            throw refusal(null, "It cannot be read as text. Save it as UTF-8 or UTF-16.");
        } catch (IOException e) {
            throw Failures.ofFile("read", file, e);
        }
    }

    private List<String> values(Node node) {
        if (node instanceof SequenceNode list) {
            return list.getValue().stream().map(this::text).toList();
        }
        if (node instanceof MappingNode pairs) {
            return pairs.getValue().stream()
                    .map(pair -> text(pair.getKeyNode()) + "=" + text(pair.getValueNode()))
                    .toList();
        }
        return List.of(text(node));
    }

    private String text(Node node) {
        if (node instanceof ScalarNode scalar && !scalar.getValue().isBlank()) {
            return scalar.getValue();
        }
        throw refusal(node.getStartMark(), "A value is missing, or begins with a bracket and needs single quotes.");
    }

    private CdcException refusal(@Nullable Mark place, String problem) {
        return new CdcException(
                Code.INVALID_ARGUMENT,
                file + (place == null ? "" : ", line " + (place.getLine() + 1)) + ": " + problem);
    }
}
