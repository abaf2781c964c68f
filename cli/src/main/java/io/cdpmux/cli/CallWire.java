package io.cdpmux.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A client's blocking connection to a listener, in whole messages. */
interface CallWire extends Closeable {
    String CLOSED = "it closed the connection without a reply";

    void send(String message) throws IOException, InterruptedException;

    String receive() throws IOException, InterruptedException;

    static CallWire open(String address, @Nullable Path tokenFile) throws IOException, InterruptedException, Failure {
        String scheme = address.substring(0, address.indexOf(':') + 1).toLowerCase(Locale.ROOT);
        String name = address.substring(scheme.length());
        if (scheme.equals("ws:")) {
            return CallWebSocket.open(name, tokenFile);
        }
        if (!(scheme.equals("unix:") || scheme.equals("pipe:")) || name.isBlank()) {
            throw Failure.usage("--connect is not an address; write unix:PATH, pipe:NAME or ws://HOST:PORT");
        }
        if (tokenFile != null) {
            throw Failure.usage(
                    "only a ws:// listener takes a token; drop --token-file, or give --connect ws://HOST:PORT");
        }
        if (scheme.equals("pipe:") && RuntimeFolder.ofThisProcess().windows()) {
            String folder = "\\\\.\\pipe\\";
            boolean whole = name.regionMatches(true, 0, folder, 0, folder.length());
            return new Lines(new RandomAccessFile(whole ? name : folder + name, "rw").getChannel());
        }
        try {
            return new Lines(SocketChannel.open(UnixDomainSocketAddress.of(name)));
        } catch (InvalidPathException e) {
            throw Failure.usage("'" + name + "' is not a path here (" + e.getReason() + "); correct --connect");
        }
    }

    /** One message a line. */
    final class Lines implements CallWire {
        private final ByteChannel channel;
        private final BufferedReader reader;

        private Lines(ByteChannel channel) {
            this.channel = channel;
            reader = new BufferedReader(Channels.newReader(channel, UTF_8));
        }

        @Override
        public void send(String message) throws IOException {
            ByteBuffer bytes = ByteBuffer.wrap((message + "\n").getBytes(UTF_8));
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
        }

        @Override
        public String receive() throws IOException {
            String line = reader.readLine();
            if (line == null) {
                throw new EOFException(CLOSED);
            }
            return line;
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}
