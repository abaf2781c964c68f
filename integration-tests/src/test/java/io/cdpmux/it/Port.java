package io.cdpmux.it;

import io.cdpmux.it.harness.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;

/** A websocket listener on a free loopback port. */
record Port(int number, List<String> access) {
    static final String TOKEN = "0123456789abcdef0123456789abcdef";

    static Port withToken(Rig rig) throws IOException {
        Path file = Files.writeString(rig.folder().resolve("token"), TOKEN);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        return new Port(Rig.freePort(), List.of("--token-file", file.toString()));
    }

    static Port withoutToken() throws IOException {
        return new Port(Rig.freePort(), List.of("--no-token"));
    }

    String[] flags(String... others) {
        return Stream.of(List.of("--listen", "ws://127.0.0.1:" + number), access, List.of(others))
                .flatMap(List::stream)
                .toArray(String[]::new);
    }

    String http() {
        return "http://127.0.0.1:" + number;
    }

    String ws() {
        return "ws://127.0.0.1:" + number + "/devtools/browser?token=" + TOKEN;
    }
}
