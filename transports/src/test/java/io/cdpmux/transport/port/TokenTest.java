package io.cdpmux.transport.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokenTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(strings = {"0123456789ab", "0123456789ab\n", "\uFEFF0123456789ab\r\n"})
    void aFileAsEditorsSaveItGivesTheSameToken(String text) throws IOException {
        Token token = Token.read(Files.writeString(dir.resolve("token"), text));
        assertThat(token.matches("0123456789ab")).isTrue();
        assertThat(token.matches("0123456789a")).isFalse();
        assertThat(token.matches("")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\r\n", "hunter2", "hunter2hunter2\nhunter2", "hunter2 hunter2"})
    void anUnfitFileIsRefusedWithoutBeingQuoted(String text) throws IOException {
        Path file = Files.writeString(dir.resolve("token"), text);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Token.read(file))
                .withMessageContaining("write one line")
                .withMessageNotContaining("hunter2");
    }

    @Test
    void aGeneratedTokenIsPrivateAndReused() throws IOException {
        Path file = Token.readOrCreate(dir.resolve("token")).file();
        String first = Files.readString(file).strip();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(Token.readOrCreate(file).matches(first)).isTrue();
        assertThat(Token.readOrCreate(dir.resolve("other")).matches(first)).isFalse();
    }
}
