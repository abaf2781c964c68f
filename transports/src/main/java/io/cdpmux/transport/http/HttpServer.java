package io.cdpmux.transport.http;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpVersion;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands the one request of each connection to its routes, which must not block. */
public final class HttpServer extends ChannelInitializer<Channel> {
    private static final Logger LOG = LoggerFactory.getLogger(HttpServer.class);
    private static final int LARGEST_BODY = 16 << 10;
    private static final int PATIENCE_SECONDS = 5;
    private static final int MOST_SILENT = 256;

    private final Consumer<Exchange> routes;

    /** The connections that have yet to ask, oldest first. */
    private final Deque<Channel> silent = new ArrayDeque<>();

    public HttpServer(Consumer<Exchange> routes) {
        this.routes = routes;
    }

    @Override
    protected void initChannel(Channel channel) {
        if (silent.size() == MOST_SILENT) {
            silent.remove().close();
        }
        silent.add(channel);
        channel.closeFuture().addListener(closed -> silent.remove(channel));
        channel.eventLoop().schedule(() -> silent.remove(channel) ? channel.close() : null, PATIENCE_SECONDS, SECONDS);
        channel.config().setWriteBufferWaterMark(new WriteBufferWaterMark(512 << 10, 1 << 20));
        channel.pipeline()
                .addLast(
                        new HttpResponseEncoder(),
                        new HttpRequestDecoder(),
                        new HttpObjectAggregator(LARGEST_BODY, true),
                        new Asking());
    }

    private final class Asking extends SimpleChannelInboundHandler<FullHttpRequest> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
            if (!silent.remove(context.channel())) {
                return;
            }
            if (request.decoderResult().isFailure()) {
                refuse(context, 400, "The request is not HTTP, or its head is too long.");
                return;
            }
            Exchange exchange;
            try {
                exchange = new Exchange(context.channel(), request);
            } catch (IllegalArgumentException e) {
                refuse(context, 400, "The URL has a broken escape.");
                return;
            }
            try {
                routes.accept(exchange);
            } catch (RuntimeException e) {
                LOG.error("an HTTP request failed", e);
                refuse(context, 500, "Internal error in cdpmux; see its log.");
            }
        }

        private static void refuse(ChannelHandlerContext context, int status, String why) {
            new Exchange(context.channel(), new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, "/"))
                    .send(status, "text/plain", why + "\n");
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            // Not logged: a decoder's message can quote the request, and so a token.
            context.close();
        }
    }
}
