package io.cdpmux.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdpmux.table.url.UrlPattern;
import io.cdpmux.transport.ListenAddress;
import io.cdpmux.transport.UpstreamSource;
import io.cdpmux.transport.launch.LaunchOptions;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class ServeFlagsTest {
    @TempDir
    Path dir;

    private Settings settings(String... args) throws Failure {
        return CommandLine.populateCommand(new ServeFlags(), args)
                .toSettings(new RuntimeFolder(Map.of("XDG_RUNTIME_DIR", dir.toString()), dir, false));
    }

    @Test
    void withNoFlagsAHeadlessBrowserIsServedInTheRuntimeFolder() throws Failure {
        Settings settings = settings();
        assertThat(settings.listeners())
                .extracting(Settings.Listener::address)
                .containsExactly(new ListenAddress.Unix(dir.resolve("cdpmux/cdp.sock")));
        assertThat(settings.upstreams())
                .containsExactly(
                        new Settings.Upstream("launch", new UpstreamSource.Launch(), new LaunchOptions(false)));
    }

    @Test
    void everyListenerIsNamedAsGivenAndGetsEveryPattern() throws Failure {
        Settings settings = settings("--listen=unix:a", "--hide-url=*://a/x,y", "--listen=UNIX:b", "--hide-url=data:*");
        assertThat(settings.listeners())
                .extracting(listener -> listener.spec().name())
                .containsExactly("unix:a", "UNIX:b");
        assertThat(settings.listeners())
                .allSatisfy(
                        listener -> assertThat(listener.spec().policy().urls().hide())
                                .containsExactly(UrlPattern.parse("*://a/x,y"), UrlPattern.parse("data:*")));
        assertThat(dir).isEmptyDirectory();
    }

    @Test
    void anEqualsSignInAUrlNamesNothingAndItsSecretStaysOutOfTheName() throws Failure {
        Settings settings = settings("--upstream=ws://a:1/x?key=secret", "--upstream=work=ws://b:1/x?key=secret");
        assertThat(settings.upstreams()).extracting(Settings.Upstream::name).containsExactly("ws://a:1", "work");
        assertThat(settings.upstreams())
                .extracting(Settings.Upstream::source)
                .containsExactly(
                        new UpstreamSource.WebSocket(URI.create("ws://a:1/x?key=secret")),
                        new UpstreamSource.WebSocket(URI.create("ws://b:1/x?key=secret")));
    }

    @Test
    void headedReachesEveryLaunchedBrowser() throws Failure {
        assertThat(settings("--headed", "--upstream=a=launch", "--upstream=b=launch")
                        .upstreams())
                .extracting(upstream -> upstream.launch().headed())
                .containsExactly(true, true);
    }
}
