package io.cdpmux.it.harness;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.function.Consumer;

/** A message is a line on a unix socket. */
final class UnixWire implements Wire {
    private static final int CHUNK = 1 << 18;

    private final SocketChannel channel;

    UnixWire(Path socket) throws IOException {
        this(SocketChannel.open(UnixDomainSocketAddress.of(socket)));
    }

    UnixWire(SocketChannel channel) {
        this.channel = channel;
    }

    @Override
    public synchronized void send(byte[] message) throws IOException {
        // The JDK copies all that remains of a heap buffer for each write.
        for (int sent = 0; sent < message.length; ) {
            sent += channel.write(ByteBuffer.wrap(message, sent, Math.min(CHUNK, message.length - sent)));
        }
        channel.write(ByteBuffer.wrap(new byte[] {'\n'}));
    }

    @Override
    public void receive(Consumer<byte[]> receiver) throws IOException {
        byte[] chunk = new byte[CHUNK];
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        int length;
        while ((length = channel.read(ByteBuffer.wrap(chunk))) >= 0) {
            int start = 0;
            for (int i = 0; i < length; i++) {
                if (chunk[i] == '\n') {
                    line.write(chunk, start, i - start);
                    receiver.accept(line.toByteArray());
                    line.reset();
                    start = i + 1;
                }
            }
            line.write(chunk, start, length - start);
        }
    }

    @Override
    public void endOutput() throws IOException {
        channel.shutdownOutput();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
