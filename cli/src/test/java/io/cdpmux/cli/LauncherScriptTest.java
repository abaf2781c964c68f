package io.cdpmux.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code bin/cdpmux} in a small checkout, with stand-ins for Maven and Java that record how they are called. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LauncherScriptTest {
    private static final String BUILD = "echo noise; echo built >> builds; touch cli/target/cdpmux.jar";

    @TempDir
    Path dir;

    private Path root;
    private Path jar;

    @BeforeEach
    void makeCheckout() throws IOException {
        root = dir.toRealPath().resolve("my checkout");
        jar = root.resolve("cli/target/cdpmux.jar");
        Files.createDirectories(root.resolve("cli/src/main"));
        Files.createDirectories(root.resolve("deploy/systemd"));
        Files.createDirectories(root.resolve("deploy/launchd"));
        Files.createFile(root.resolve("pom.xml"));
        Files.createFile(root.resolve("cli/pom.xml"));
        Path script = Files.createDirectory(root.resolve("bin")).resolve("cdpmux");
        Files.copy(Path.of("../bin/cdpmux"), script, COPY_ATTRIBUTES);
        Files.createDirectories(dir.resolve("the jdk/bin"));
        Files.createSymbolicLink(dir.resolve("link"), Path.of("my checkout/bin/cdpmux"));
        tool("java", "printf '%s\\n' \"$@\"");
        tool("mvn", BUILD);
    }

    private void tool(String name, String body) throws IOException {
        Path file = Files.writeString(dir.resolve("the jdk/bin").resolve(name), "#!/bin/sh\n" + body + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    private Process start() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(dir.resolve("link").toString(), "serve", "two words", "*");
        builder.environment().put("JAVA_HOME", dir.resolve("the jdk").toString());
        builder.environment().put("PATH", dir.resolve("the jdk/bin") + ":" + System.getenv("PATH"));
        builder.environment().put("CDPMUX_JAVA_OPTS", "-Da=1 -Db=2");
        return builder.start();
    }

    private static String output(Process process) throws Exception {
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).isZero();
        return output;
    }

    @Test
    void itRunsThroughASymlinkAndPassesArgumentsUntouched() throws Exception {
        assertThat(output(start()))
                .endsWith("-Da=1\n-Db=2\n-jar\n" + jar + "\nserve\ntwo words\n*\n")
                .doesNotContain("noise");
    }

    @Test
    void itBuildsOnlyWhenTheJarIsMissingOrOlderThanTheSources() throws Exception {
        output(start());
        output(start());
        assertThat(root.resolve("builds")).content().hasLineCount(1);
        Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
        output(start());
        assertThat(root.resolve("builds")).content().hasLineCount(2);
    }

    @Test
    void twoStartsAtOnceShareOneBuild() throws Exception {
        tool("mvn", "sleep 0.5; " + BUILD);
        Process first = start();
        Process second = start();
        assertThat(output(first)).isEqualTo(output(second));
        assertThat(root.resolve("builds")).content().hasLineCount(1);
    }

    @Test
    void theLockOfAKilledBuildIsTakenOver() throws Exception {
        Process gone = new ProcessBuilder("true").start();
        gone.waitFor();
        Path lock = Files.createDirectories(jar.getParent()).resolve("build.lock");
        Files.createSymbolicLink(lock, Path.of(Long.toString(gone.pid())));
        assertThat(output(start())).contains("-jar");
    }

    @Test
    void aFailedBuildRunsNothingAndFreesTheLock() throws Exception {
        tool("mvn", "exit 1");
        Process process = start();
        assertThat(process.waitFor()).isEqualTo(1);
        assertThat(process.getInputStream()).isEmpty();
        assertThat(process.getErrorStream()).asString(UTF_8).contains("the build failed");
        assertThat(jar.getParent()).isEmptyDirectory();
    }

    @Test
    void aJavaThatMakesNoClassArchiveIsAskedOnce() throws Exception {
        tool("java", "echo run >> '" + dir.resolve("runs") + "'; printf '%s\\n' \"$@\"");
        output(start());
        assertThat(output(start())).doesNotContain("SharedArchiveFile");
        assertThat(dir.resolve("runs")).content().hasLineCount(3);
    }
}
