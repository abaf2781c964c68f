package io.cdpmux.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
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

    static Map<Section, List<Values>> read(Path file) throws Failure {
        return new ConfigFile(file).sections();
    }

    private Map<Section, List<Values>> sections() throws Failure {
        TomlTable root = source.parse();
        Map<Section, List<Values>> sections = new EnumMap<>(Section.class);
        for (String key : root.keySet()) {
            String place = source.place(root, key);
            Section section = Arrays.stream(Section.values())
                    .filter(each -> each.key().equals(key))
                    .findFirst()
                    .orElseThrow(() -> Failure.usage(place + ": " + UnknownKey.atTop(key)));
            if (!(root.get(List.of(key)) instanceof TomlArray array)
                    || !array.toList().stream().allMatch(TomlTable.class::isInstance)) {
                throw Failure.usage(place + ": wrong type; start each with the line " + section.header());
            }
            List<Values> tables = new ArrayList<>();
            for (int i = 0; i < array.size(); i++) {
                tables.add(table(section, array.getTable(i), source.place(array, i, key)));
            }
            sections.put(section, tables);
        }
        return sections;
    }

    private Values table(Section section, TomlTable table, String place) throws Failure {
        Values values = new Values(folder);
        for (String key : table.keySet()) {
            String keyPlace = source.place(table, key);
            Setting<?> setting = Schema.of(section).stream()
                    .filter(each -> each.key().equals(key))
                    .findFirst()
                    .orElseThrow(() -> Failure.usage(keyPlace + ": " + UnknownKey.in(section, key)));
            Object value = Objects.requireNonNull(table.get(List.of(key)));
            if (!setting.shape().isList()) {
                add(values, setting, value, keyPlace);
            } else if (!(value instanceof TomlArray list)) {
                throw wrongType(setting, keyPlace);
            } else if (list.isEmpty() && setting.equals(Schema.ALLOW_USERS)) {
                // It reads as "nobody", and would act as "anybody".
                throw Failure.usage(keyPlace + ": the list is empty; name a user, or remove the key");
            } else {
                for (int i = 0; i < list.size(); i++) {
                    add(values, setting, list.get(i), source.place(list, i, key));
                }
            }
        }
        Setting<?> subject = Schema.subject(section);
        if (values.find(subject).isEmpty()) {
            throw Failure.usage(place + ": the table has no " + subject.key() + "; add that key");
        }
        return values;
    }

    private static void add(Values values, Setting<?> setting, Object value, String place) throws Failure {
        if (!setting.shape().takes(value)) {
            throw wrongType(setting, place);
        }
        values.add(setting, value.toString(), place);
    }

    private static Failure wrongType(Setting<?> setting, String place) {
        return Failure.usage(place + ": wrong type; write " + setting.shape().description());
    }
}
