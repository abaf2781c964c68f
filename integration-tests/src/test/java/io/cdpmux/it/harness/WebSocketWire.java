package io.cdpmux.it.harness;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.Base64;
import java.util.function.Consumer;

/** A message is a text frame. The JDK's client would refuse to send malformed UTF-8. */
final class WebSocketWire implements Wire {
    private static final int FINAL = 0x80;
    private static final int MASKED = 0x80;
    private static final int TEXT = 1;
    private static final int CLOSE = 8;
    private static final int PING = 9;
    private static final int PONG = 10;

    private final Socket socket;
    private final DataInputStream in;
    private final DataOutputStream out;

    WebSocketWire(URI uri) throws IOException {
        socket = new Socket(uri.getHost(), uri.getPort());
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
        out.write(String.join(
                        "\r\n",
                        "GET " + uri.getRawPath() + (uri.getQuery() == null ? "" : "?" + uri.getRawQuery())
                                + " HTTP/1.1",
                        "Host: " + uri.getAuthority(),
                        "Connection: Upgrade",
                        "Upgrade: websocket",
                        "Sec-WebSocket-Version: 13",
                        "Sec-WebSocket-Key: " + Base64.getEncoder().encodeToString(new byte[16]),
                        "\r\n")
                .getBytes(US_ASCII));
        out.flush();
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            head.append((char) in.readUnsignedByte());
        }
        if (!head.toString().startsWith("HTTP/1.1 101")) {
            socket.close();
            throw new IOException(uri + " refused the upgrade: " + head);
        }
    }

    @Override
    public void send(byte[] message) throws IOException {
        frame(TEXT, message);
    }

    private synchronized void frame(int opcode, byte[] payload) throws IOException {
        out.write(FINAL | opcode);
        if (payload.length < 126) {
            out.write(MASKED | payload.length);
        } else if (payload.length <= 0xFFFF) {
            out.write(MASKED | 126);
            out.writeShort(payload.length);
        } else {
            out.write(MASKED | 127);
            out.writeLong(payload.length);
        }
        out.writeInt(0); // A mask of zeros leaves the payload as it is.
        out.write(payload);
        out.flush();
    }

    @Override
    public void receive(Consumer<byte[]> receiver) throws IOException {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        int first;
        while ((first = in.read()) >= 0 && (first & 0xF) != CLOSE) {
            int size = in.readUnsignedByte();
            int length = size < 126 ? size : size == 126 ? in.readUnsignedShort() : Math.toIntExact(in.readLong());
            byte[] payload = new byte[length];
            in.readFully(payload);
            if ((first & 0xF) == PING) {
                frame(PONG, payload);
            } else {
                message.writeBytes(payload);
                if ((first & FINAL) != 0) {
                    receiver.accept(message.toByteArray());
                    message.reset();
                }
            }
        }
    }

    @Override
    public void endOutput() throws IOException {
        socket.shutdownOutput();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
