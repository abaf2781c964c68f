package io.cdpmux.core.message;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdpmux.core.LeakCheck;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(LeakCheck.class)
class AssemblerTest {
    private final Assembler assembler = new Assembler();

    @Test
    void anySplitOfTheBytesGivesTheSameMessage() {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            byte[] message = noise(random, random.nextInt(1 << random.nextInt(21)));
            ByteBuf lent = Unpooled.wrappedBuffer(message.clone());
            for (int at = 0; at < message.length; at = assembler.size()) {
                int length = Math.min(message.length - at, random.nextInt(1 << random.nextInt(20)));
                assembler.add(lent, at, length);
                lent.setZero(at, length);
                assertThat(assembler.size()).isEqualTo(at + length);
            }
            ByteBuf whole = assembler.take();
            assertThat(Arrays.mismatch(ByteBufUtil.getBytes(whole), message))
                    .as("first wrong byte in round %d", round)
                    .isEqualTo(-1);
            assertThat(whole.release()).isTrue();
            assertThat(assembler.size()).isZero();
        }
    }

    @Test
    void aMessageThatComesAByteAtATimeTakesFewChunksAndPinsNoReadBuffer() {
        ByteBuf lent = ByteBufAllocator.DEFAULT.directBuffer().writeByte('x');
        for (int i = 0; i < 20_000; i++) {
            assembler.add(lent, 0, 1);
        }
        assertThat(lent.release()).isTrue();
        ByteBuf whole = assembler.take();
        assertThat(whole.readableBytes()).isEqualTo(20_000);
        assertThat(whole.nioBufferCount()).isLessThan(7);
        whole.release();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 1 << 20})
    void clearingReleasesWhatWasCollected(int size) {
        assembler.add(Unpooled.wrappedBuffer(new byte[size]), 0, size);
        assembler.clear();
        ByteBuf rest = assembler.take();
        assertThat(rest.readableBytes()).isZero();
        rest.release();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100, 1 << 20})
    void keptBytesOutliveTheLoanAndOnlyManyOfThemPinTheBuffer(int size) {
        byte[] bytes = noise(new Random(size), size);
        ByteBuf lent = ByteBufAllocator.DEFAULT.directBuffer().writeInt(-1).writeBytes(bytes);
        ByteBuf kept = Assembler.keep(lent, 4, size);
        assertThat(lent.release()).isEqualTo(size < 1 << 20);
        assertThat(ByteBufUtil.getBytes(kept)).isEqualTo(bytes);
        kept.release();
        assertThat(lent.refCnt()).isZero();
    }

    private static byte[] noise(Random random, int size) {
        byte[] bytes = new byte[size];
        random.nextBytes(bytes);
        return bytes;
    }
}
