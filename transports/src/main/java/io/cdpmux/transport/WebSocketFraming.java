package io.cdpmux.transport;

import io.netty.buffer.ByteBuf;
import java.net.ProtocolException;

/** Either end of a websocket, after the upgrade: text messages, answers to pings, and the closing frame. */
final class WebSocketFraming implements Framing {
    private final FrameEncoder encoder;
    private final FrameDecoder decoder;
    private int closeCode = Frames.NORMAL_CLOSURE;

    private WebSocketFraming(Outbox outbox, boolean client) {
        encoder = new FrameEncoder(outbox, client);
        decoder = new FrameDecoder(!client, this::control);
    }

    static WebSocketFraming client(Outbox outbox) {
        return new WebSocketFraming(outbox, true);
    }

    static WebSocketFraming server(Outbox outbox) {
        return new WebSocketFraming(outbox, false);
    }

    @Override
    public void decode(ByteBuf bytes, Sink sink) {
        try {
            decoder.decode(bytes, sink);
        } catch (ProtocolException e) {
            closeCode = Frames.PROTOCOL_ERROR;
            sink.ended("the other end sent " + e.getMessage());
        }
    }

    @Override
    public void encode(ByteBuf bytes, int index, int length, boolean last) {
        encoder.text(bytes, index, length, last);
    }

    @Override
    public int heldBytes() {
        return encoder.stagedBytes();
    }

    @Override
    public void flush() {
        encoder.flush();
    }

    @Override
    public void finish() {
        encoder.flush();
        encoder.control(Frames.CLOSE, new byte[] {(byte) (closeCode >> 8), (byte) closeCode}, 2);
    }

    private void control(int opcode, byte[] payload, int length, Sink sink) {
        if (opcode == Frames.PING && sink.isOpen()) {
            encoder.control(Frames.PONG, payload, length);
            sink.answered();
        } else if (opcode == Frames.CLOSE) {
            String code = length < 2 ? "" : " with code " + (((payload[0] & 0xFF) << 8) | (payload[1] & 0xFF));
            sink.ended("closed by the other end" + code);
        }
    }
}
