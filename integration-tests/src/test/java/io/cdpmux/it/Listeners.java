package io.cdpmux.it;

import static io.cdpmux.it.harness.Json.text;

import io.cdpmux.it.harness.Chromium;
import io.cdpmux.it.harness.Daemon;
import io.cdpmux.it.harness.Rig;
import io.cdpmux.it.harness.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One daemon whose listeners all have the same policy. */
record Listeners(Rig rig, Daemon daemon, List<Path> sockets) {
    static Listeners serve(Rig rig, Chromium browser, int count, String... policy) throws IOException {
        Path folder = rig.folder();
        List<Path> sockets = new ArrayList<>();
        List<String> flags = new ArrayList<>(List.of("--upstream", browser.ws()));
        flags.addAll(List.of(policy));
        for (int i = 0; i < count; i++) {
            sockets.add(folder.resolve(i + ".sock"));
            flags.addAll(List.of("--listen", "unix:" + sockets.get(i)));
        }
        return new Listeners(rig, rig.cdpmux().serve(sockets.get(count - 1), flags), sockets);
    }

    /** The root session of a new client. */
    Session connect(int listener) throws IOException {
        return rig.connect(sockets.get(listener)).root();
    }

    /** The ids of the pages that a session lists. */
    static List<String> pages(Session session) {
        return session.targets().stream()
                .filter(info -> text(info, "/type").equals("page"))
                .map(info -> text(info, "/targetId"))
                .toList();
    }

    /** Runs a script as if the user had clicked, which lets it open a popup. */
    static void click(Session page, String script) {
        page.result("Runtime.evaluate", "expression", "void (" + script + ")", "userGesture", true);
    }
}
