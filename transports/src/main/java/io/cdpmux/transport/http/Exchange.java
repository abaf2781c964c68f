package io.cdpmux.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** One request and its answer, after which the connection closes. The answer may be given on any thread. */
public final class Exchange {
    private final Channel channel;
    private final String method;
    private final String path;
    private final Map<String, List<String>> query;
    private final HttpHeaders asked;
    private final HttpHeaders answered = new DefaultHttpHeaders()
            .set("Cache-Control", "no-store")
            .set("X-Content-Type-Options", "nosniff")
            .set("Connection", "close");

    /** A broken escape in the URL throws IllegalArgumentException. */
    Exchange(Channel channel, HttpRequest request) {
        QueryStringDecoder url = new QueryStringDecoder(request.uri());
        this.channel = channel;
        this.method = request.method().name();
        this.path = url.path();
        this.query = url.parameters();
        this.asked = request.headers();
    }

    public String method() {
        return method;
    }

    public String path() {
        return path;
    }

    public @Nullable String query(String name) {
        return query.containsKey(name) ? query.get(name).get(0) : null;
    }

    public @Nullable String header(String name) {
        return asked.get(name);
    }

    /** The server's thread. */
    public ScheduledExecutorService thread() {
        return channel.eventLoop();
    }

    /** Adds a header to the answer. */
    public Exchange with(String name, String value) {
        answered.set(name, value);
        return this;
    }

    public void send(int status, String type, String body) {
        send(status, type + "; charset=UTF-8", body.getBytes(UTF_8));
    }

    public void send(int status, String type, byte[] body) {
        HttpResponse response = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1,
                HttpResponseStatus.valueOf(status),
                method.equals("HEAD") ? Unpooled.EMPTY_BUFFER : Unpooled.wrappedBuffer(body));
        response.headers().set(answered).set("Content-Type", type).setInt("Content-Length", body.length);
        channel.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
    }

    /** Begins an answer that goes on until the connection ends, when {@code ended} runs on the server's thread. */
    public void beginStream(String type, Runnable ended) {
        answered.set("Content-Type", type + "; charset=UTF-8");
        channel.writeAndFlush(new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, answered));
        channel.closeFuture().addListener(closed -> ended.run());
    }

    public boolean isOpen() {
        return channel.isOpen();
    }

    /** False while the stream's reader is behind. */
    public boolean hasRoom() {
        return channel.isWritable();
    }

    /** Adds to the stream, if it has room. */
    public boolean offer(String text) {
        if (!hasRoom()) {
            return false;
        }
        channel.writeAndFlush(Unpooled.wrappedBuffer(text.getBytes(UTF_8)));
        return true;
    }
}
