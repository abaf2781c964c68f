package io.cdpmux.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.command.InspectContainerResponse.ContainerState;
import com.github.dockerjava.api.model.Bind;
import com.github.dockerjava.api.model.Capability;
import io.cdpmux.it.harness.Json;
import io.cdpmux.it.harness.Rig;
import io.cdpmux.it.harness.Wait;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.Container.ExecResult;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.images.builder.Transferable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The images of the real Dockerfile, set up as the recipes in {@code deploy} do it. No container has a network. */
class DockerIT {
    private static final String PLAIN = "cdpmux-it:plain";
    private static final String CHROMIUM = "cdpmux-it:chromium";
    private static final String SOCKET = "/run/cdpmux/cdp.sock";
    private static final String SOCKET_GROUP = "10001";

    @RegisterExtension
    static final Rig rig = new Rig();

    private final DockerClient docker = DockerClientFactory.instance().client();
    private final String volume = "cdpmux-it-" + UUID.randomUUID();

    @BeforeAll
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    static void buildImages() throws Exception {
        build("-t", CHROMIUM, "--target", "chromium");
        build("-t", PLAIN);
    }

    @BeforeEach
    void makeVolume() {
        docker.createVolumeCmd().withName(volume).exec();
        rig.own(() -> docker.removeVolumeCmd(volume).exec());
    }

    @Test
    void aJobUnderAnotherUidDrivesChromiumAndTheStopIsClean() throws Exception {
        GenericContainer<?> sidecar = healthy(browser()
                .withEnv("CDPMUX_SCOPE", "own")
                .withEnv("CDPMUX_ALLOW_USER", "1001")
                .withCreateContainerCmdModifier(create -> create.getHostConfig().withBinds(socketVolume("rw"))));
        GenericContainer<?> job = job("1001:1001", SOCKET_GROUP);

        assertThat(sidecar.execInContainer("id", "-u").getStdout()).isEqualToIgnoringNewLines("10001");
        assertThat(sidecar.execInContainer("cdpmux", "status").getStdout()).contains("Chrome/");
        assertDrivesChromium(job);

        docker.stopContainerCmd(sidecar.getContainerId()).withTimeout(10).exec();
        // Docker kills what outlasts its default grace of 10 s, and the status is then 137.
        assertThat(state(sidecar).getExitCodeLong()).as(sidecar.getLogs()).isZero();
        assertThat(sidecar.getLogs()).doesNotContain(" ERROR ", "\tat ");
        ExecResult left = job.execInContainer("ls", "/run/cdpmux");
        assertThat(left.getExitCode()).isZero();
        assertThat(left.getStdout().lines()).doesNotContain("cdp.sock");
    }

    @Test
    void withoutABrowserItIsAliveButNotHealthyAndStrangersStayOut() throws Exception {
        GenericContainer<?> daemon = container(PLAIN)
                .withEnv("CDPMUX_UPSTREAM", "http://127.0.0.1:9222")
                .withEnv("CDPMUX_ALLOW_USER", "1001")
                .withCreateContainerCmdModifier(create -> create.getHostConfig().withBinds(socketVolume("rw")));
        daemon.start();
        Wait.until(
                "the daemon is alive",
                () -> daemon.execInContainer("healthcheck", "/healthz").getExitCode() == 0);

        ExecResult ready = daemon.execInContainer("healthcheck");
        assertThat(ready.getExitCode()).isOne();
        assertThat(ready.getStdout()).contains("127.0.0.1:9222");

        assertThat(call(job("1001:1001"), "Browser.getVersion").getStderr()).containsIgnoringCase("permission");
        assertThat(call(job("1002:1002", SOCKET_GROUP), "Browser.getVersion").getExitCode())
                .isOne();
        Wait.until("the refusal is logged", daemon::getLogs, log -> log.contains("1002"));
    }

    @Test
    void thePlainImageFrontsABrowserOfThePool() throws Exception {
        String token = UUID.randomUUID().toString();
        GenericContainer<?> member = healthy(browser()
                .withEnv("CDPMUX_LISTEN", "ws://0.0.0.0:9222")
                .withEnv("CDPMUX_ALLOW_REMOTE", "true")
                .withEnv("CDPMUX_TOKEN_FILE", "/etc/token")
                .withCopyToContainer(Transferable.of(token), "/etc/token"));
        healthy(container(PLAIN)
                .withNetworkMode("container:" + member.getContainerId())
                .withEnv("CDPMUX_METRICS", "127.0.0.1:9465")
                .withEnv("CDPMUX_UPSTREAM", "browser-0=ws://127.0.0.1:9222/devtools/browser?token=" + token)
                .withEnv("CDPMUX_PLACEMENT", "least-tabs")
                .withCreateContainerCmdModifier(create -> create.getHostConfig().withBinds(socketVolume("rw"))));

        assertDrivesChromium(job("1001:1001", SOCKET_GROUP));
    }

    @Test
    void aConfigurationFileGetsNoListenerBesideItsOwn() throws Exception {
        String file = """
                [[listener]]
                address = "unix:/run/cdpmux/agent.sock"
                [[upstream]]
                source = "http://127.0.0.1:9222"
                """;
        GenericContainer<?> daemon = container(PLAIN)
                .withEnv("CDPMUX_CONFIG", "/etc/cdpmux.toml")
                .withCopyToContainer(Transferable.of(file), "/etc/cdpmux.toml");
        daemon.start();
        Wait.until("the listeners accept", daemon::getLogs, log -> log.contains("Metrics on"));

        assertThat(daemon.execInContainer("ls", "/run/cdpmux").getStdout().lines())
                .contains("agent.sock")
                .doesNotContain("cdp.sock");
    }

    /** With the documented command: Testcontainers' own builder would pull each base, and takes another context. */
    private static void build(String... flags) throws Exception {
        List<String> command = new ArrayList<>(List.of("docker", "build", "-f", "deploy/docker/Dockerfile", "."));
        command.addAll(List.of(flags));
        for (String argument : List.of("JDK", "BASE")) {
            String image = System.getProperty("cdpmux.docker." + argument);
            if (image != null) {
                command.addAll(List.of("--build-arg", argument + "=" + image, "--network", "none"));
            }
        }
        Process build = new ProcessBuilder(command)
                .directory(new File(".."))
                .redirectErrorStream(true)
                .start();
        String output = new String(build.getInputStream().readAllBytes(), UTF_8);
        assertThat(build.waitFor()).as(output).isZero();
    }

    private static GenericContainer<?> container(String image) {
        GenericContainer<?> container = new GenericContainer<>(image);
        return rig.own(container)
                .withImagePullPolicy(name -> false)
                .withNetworkMode("none")
                .withLogConsumer(frame -> System.out.print(frame.getUtf8String()))
                .withCreateContainerCmdModifier(create -> create.getHostConfig()
                        .withCapDrop(Capability.ALL)
                        .withSecurityOpts(List.of("no-new-privileges")));
    }

    private static GenericContainer<?> browser() {
        return container(CHROMIUM).withEnv("CHROME_EXTRA_ARGS", "--no-sandbox");
    }

    private GenericContainer<?> job(String user, String... groups) {
        GenericContainer<?> job = container(PLAIN)
                .withCreateContainerCmdModifier(create -> create.withUser(user)
                        .withEntrypoint("sleep", "infinity")
                        .getHostConfig()
                        .withGroupAdd(List.of(groups))
                        .withBinds(socketVolume("ro")));
        job.start();
        return job;
    }

    private Bind socketVolume(String access) {
        return Bind.parse(volume + ":/run/cdpmux:" + access);
    }

    private static GenericContainer<?> healthy(GenericContainer<?> container) {
        container.start();
        Wait.until("the health check passes", () -> state(container).getHealth().getStatus(), "healthy"::equals);
        return container;
    }

    private static ContainerState state(GenericContainer<?> container) {
        return container.getCurrentContainerInfo().getState();
    }

    private static void assertDrivesChromium(GenericContainer<?> job) throws Exception {
        String tab = Json.text(result(job, "Target.createTarget", "{\"url\": \"about:blank\"}"), "/targetId");
        String layOut =
                "document.body.innerHTML = '<p style=\"width: calc(6px * 7)\">'; document.querySelector('p').offsetWidth";
        JsonNode width = result(
                job,
                "--target",
                tab,
                "Runtime.evaluate",
                Json.object("expression", layOut).toString());
        assertThat(width.at("/result/value").asInt()).isEqualTo(42);
    }

    private static JsonNode result(GenericContainer<?> job, String... arguments) throws Exception {
        ExecResult call = call(job, arguments);
        assertThat(call.getExitCode()).as(call.getStderr()).isZero();
        return JsonMapper.shared().readTree(call.getStdout());
    }

    private static ExecResult call(GenericContainer<?> job, String... arguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("cdpmux", "call", "--connect", "unix:" + SOCKET));
        command.addAll(List.of(arguments));
        return job.execInContainer(command.toArray(String[]::new));
    }
}
