package io.cdpmux.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.tomlj.TomlArray;
import org.tomlj.TomlTable;

/** Reads a file's tables against the {@link Schema}. A start without a file loads neither this nor the TOML parser. */
final class ConfigFile {
    private final TomlSource source;
    private final Path folder;

    private ConfigFile(Path file) throws Failure {
        source = new TomlSource(file);
        folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
    }

    static Contents read(Path file) throws Failure {
        return new ConfigFile(file).contents();
    }

    private Contents contents() throws Failure {
        TomlTable root = source.parse();
        Contents contents = new Contents(new Values(folder), new ArrayList<>(), new ArrayList<>());
        for (String key : root.keySet()) {
            String place = source.place(root, key);
            Object value = root.get(List.of(key));
            Section section = Section.TABLES.stream()
                    .filter(each -> each.key().equals(key))
                    .findFirst()
                    .orElse(Section.TOP);
            if (section == Section.TOP) {
                read(section, root, key, contents.daemon());
            } else if (!section.repeats() && value instanceof TomlTable table) {
                read(section, table, contents.daemon());
            } else if (section.repeats()
                    && value instanceof TomlArray array
                    && array.toList().stream().allMatch(TomlTable.class::isInstance)) {
                for (int i = 0; i < array.size(); i++) {
                    contents.tables(section).add(table(section, array.getTable(i), source.place(array, i, key)));
                }
            } else {
                throw Failure.usage(place + ": wrong type; start the table with the line " + section.header());
            }
        }
        return contents;
    }

    private Values table(Section section, TomlTable table, String place) throws Failure {
        Values values = new Values(folder);
        read(section, table, values);
        Setting<?> subject = Schema.subject(section);
        if (values.find(subject).isEmpty()) {
            throw Failure.usage(place + ": the table has no " + subject.key() + "; add that key");
        }
        return values;
    }

    private void read(Section section, TomlTable table, Values values) throws Failure {
        for (String key : table.keySet()) {
            read(section, table, key, values);
        }
    }

    private void read(Section section, TomlTable table, String key, Values values) throws Failure {
        String place = source.place(table, key);
        Setting<?> setting = Schema.of(section).stream()
                .filter(each -> each.key().equals(key))
                .findFirst()
                .orElseThrow(() -> Failure.usage(
                        place + ": " + (section == Section.TOP ? UnknownKey.atTop(key) : UnknownKey.in(section, key))));
        Object value = Objects.requireNonNull(table.get(List.of(key)));
        if (setting.shape() == Setting.Shape.TABLE) {
            addEntries(values, setting, value, place);
        } else if (!setting.shape().isList()) {
            add(values, setting, value, place);
        } else if (!(value instanceof TomlArray list)) {
            throw wrongType(setting, place);
        } else if (list.isEmpty() && (setting.equals(Schema.ALLOW_USERS) || setting.equals(Schema.USE_UPSTREAMS))) {
            // It reads as "none", and would act as "all".
            throw Failure.usage(place + ": the list is empty; name at least one, or remove the key");
        } else {
            for (int i = 0; i < list.size(); i++) {
                add(values, setting, list.get(i), source.place(list, i, key));
            }
        }
    }

    private static void add(Values values, Setting<?> setting, Object value, String place) throws Failure {
        if (!setting.shape().takes(value)) {
            throw wrongType(setting, place);
        }
        values.add(setting, value.toString(), place);
    }

    private static void addEntries(Values values, Setting<?> setting, Object value, String place) throws Failure {
        if (!(value instanceof TomlTable table)) {
            throw wrongType(setting, place);
        }
        for (var entry : table.entrySet()) {
            if (!setting.shape().takes(entry.getValue())) {
                throw wrongType(setting, place);
            }
            values.add(setting, entry.getKey() + "\n" + entry.getValue(), place);
        }
    }

    private static Failure wrongType(Setting<?> setting, String place) {
        return Failure.usage(place + ": wrong type; write " + setting.shape().description());
    }
}
