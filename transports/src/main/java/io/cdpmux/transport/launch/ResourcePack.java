package io.cdpmux.transport.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.brotli.dec.BrotliInputStream;

/**
 * Reads the protocol's description from a launched browser's resource pack, which is where its port would get it.
 *
 * <p>A pack of version 5 has a header of 12 bytes, then an id of 2 bytes and an offset of 4 for each entry and for the
 * end. Ids change with each build, so the entry is known by how it starts.
 */
public final class ResourcePack {
    private static final List<String> NAMES = List.of("resources.pak", "headless_lib_data.pak");
    private static final Pattern START = Pattern.compile("\\{\\s*\"(domains|version)\"\\s*:");
    private static final short BROTLI_MAGIC = (short) 0x9B1E;
    private static final int BROTLI_HEADER_BYTES = 8;
    private static final int MIN_BYTES = 256 * 1024;

    /** Some clients ask at every connect, and a search of the pack is slow. */
    private static final Map<Edition, Optional<String>> READ = new ConcurrentHashMap<>();

    private record Edition(Path pack, long modified) {}

    private ResourcePack() {}

    /** Asks the running processes where they are, since the command that started them may be a script. Blocks. */
    public static Optional<String> protocol() {
        return ProcessHandle.current()
                .descendants()
                .flatMap(process -> process.info().command().stream())
                .distinct()
                .map(Path::of)
                .flatMap(ResourcePack::folders)
                .flatMap(folder -> NAMES.stream().map(folder::resolve))
                .filter(Files::isRegularFile)
                .flatMap(
                        pack -> READ
                                .computeIfAbsent(
                                        new Edition(pack, pack.toFile().lastModified()), edition -> protocol(pack))
                                .stream())
                .findFirst();
    }

    /** Beside the executable; on Windows in a folder named for the version; on macOS in the bundle's framework. */
    private static Stream<Path> folders(Path executable) {
        return Stream.of(
                        Stream.of(executable.resolveSibling("")),
                        entries(executable.resolveSibling("")).filter(Files::isDirectory),
                        entries(executable.resolveSibling("../Frameworks")).map(entry -> entry.resolve("Resources")))
                .flatMap(folders -> folders);
    }

    private static Stream<Path> entries(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList().stream();
        } catch (IOException absent) {
            return Stream.empty();
        }
    }

    private static Optional<String> protocol(Path file) {
        try {
            ByteBuffer pack = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
            int entries = pack.getInt(0) == 5 ? Short.toUnsignedInt(pack.getShort(8)) : 0;
            for (int entry = 0; entry < entries; entry++) {
                int start = pack.getInt(14 + 6 * entry);
                int length = pack.getInt(20 + 6 * entry) - start;
                // The magic is followed by the size once unpacked.
                if (length > BROTLI_HEADER_BYTES
                        && pack.getShort(start) == BROTLI_MAGIC
                        && pack.getInt(start + 2) > MIN_BYTES) {
                    String text = unpackIfProtocol(pack.array(), start, length);
                    if (text.contains("\"getTargetInfo\"")) {
                        return Optional.of(text);
                    }
                }
            }
            return Optional.empty();
        } catch (IOException | IndexOutOfBoundsException unreadable) {
            return Optional.empty();
        }
    }

    private static String unpackIfProtocol(byte[] pack, int start, int length) throws IOException {
        try (InputStream in = new BrotliInputStream(
                new ByteArrayInputStream(pack, start + BROTLI_HEADER_BYTES, length - BROTLI_HEADER_BYTES))) {
            String head = new String(in.readNBytes(32), UTF_8);
            return START.matcher(head).lookingAt() ? head + new String(in.readAllBytes(), UTF_8) : "";
        }
    }
}
