package io.cdpmux.transport;

import io.cdpmux.transport.http.Exchange;
import io.cdpmux.transport.http.HttpServer;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoop;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.Consumer;

/** Accepts TCP connections for an {@link HttpServer}. */
public final class HttpListener implements Listening {
    private final Channel server;
    private final InetSocketAddress address;

    private HttpListener(Channel server) {
        this.server = server;
        this.address = (InetSocketAddress) server.localAddress();
    }

    static ServerBootstrap bootstrap(EventLoop loop, Consumer<Exchange> routes) {
        return new ServerBootstrap().group(loop).handler(new LateRegistration()).childHandler(new HttpServer(routes));
    }

    /** Blocks until the port accepts. */
    static HttpListener open(Loops loops, InetSocketAddress address, Consumer<Exchange> routes) throws IOException {
        ChannelFuture bound = bootstrap(loops.side(false), routes)
                .channel(loops.platform().tcpServer())
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw WebSocketListener.unbound(NetUtil.toSocketAddressString(address), bound.cause());
        }
        return new HttpListener(bound.channel());
    }

    /** Has the real port, also if 0 was asked for. */
    public InetSocketAddress address() {
        return address;
    }

    @Override
    public void close() {
        if (server.isOpen()) {
            server.close();
        }
    }
}
