package io.cdpmux.transport;

import io.cdpmux.core.link.Connection;
import io.cdpmux.core.link.Dialer;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.ConnectTimeoutException;
import io.netty.resolver.NoopAddressResolverGroup;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Dials a browser's websocket. Each attempt has a thread of its own, since resolving a name blocks. */
final class WebSocketDialer implements Dialer {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final Loops loops;
    private final URI url;
    private final boolean discover;
    private final Duration timeout;
    private final int port;
    private final String peer;

    private @Nullable CompletableFuture<Connection> latest;
    private boolean closed;

    /** The timeout holds for each step: connecting to an address, and each request. */
    WebSocketDialer(Loops loops, URI url, boolean discover, Duration timeout) {
        this.loops = loops;
        this.url = url;
        this.discover = discover;
        this.timeout = timeout;
        this.port = url.getPort() < 0 ? 80 : url.getPort();
        this.peer = url.getHost() + ":" + port;
    }

    static Dialer toEndpoint(Loops loops, URI url) {
        return new WebSocketDialer(loops, url, false, TIMEOUT);
    }

    /** Asks {@code /json/version} for the path at every dial, since it changes when the browser restarts. */
    static Dialer toPort(Loops loops, URI url) {
        return new WebSocketDialer(loops, url, true, TIMEOUT);
    }

    @Override
    public synchronized CompletableFuture<Connection> dial() {
        if (closed) {
            return CompletableFuture.failedFuture(abandoned());
        }
        CompletableFuture<Connection> result = new CompletableFuture<>();
        latest = result;
        Thread thread = new Thread(() -> attempt(result), "cdpmux-dial");
        thread.setDaemon(true);
        thread.start();
        return result;
    }

    @Override
    public void close() {
        CompletableFuture<Connection> pending;
        synchronized (this) {
            closed = true;
            pending = latest;
        }
        if (pending != null) {
            pending.completeExceptionally(abandoned());
        }
    }

    private void attempt(CompletableFuture<Connection> result) {
        try {
            Channel channel = connect(resolve(), result);
            InetSocketAddress address = (InetSocketAddress) channel.remoteAddress();
            String target = DevToolsRequests.target(url);
            if (discover) {
                target = readVersion(channel, address);
                channel = connect(new InetAddress[] {address.getAddress()}, result);
            }
            Connection connection = upgrade(channel, address, target);
            if (!result.complete(connection)) {
                loops.main().execute(connection::abort);
            }
        } catch (ExecutionException e) {
            result.completeExceptionally(e.getCause());
        } catch (DialFailure | InterruptedException | RuntimeException e) {
            result.completeExceptionally(e);
        }
    }

    private InetAddress[] resolve() throws DialFailure {
        try {
            return InetAddress.getAllByName(url.getHost());
        } catch (UnknownHostException e) {
            throw new DialFailure("the host " + url.getHost() + " is unknown", "check its name, or give an IP address");
        }
    }

    /** Tries each address in turn: {@code localhost} often has two, and Chromium listens on one. */
    private Channel connect(InetAddress[] addresses, CompletableFuture<Connection> result)
            throws DialFailure, InterruptedException {
        ChannelFactory<Channel> channels = loops.platform()::newTcpChannel;
        boolean timedOut = false;
        for (InetAddress address : addresses) {
            if (result.isDone()) {
                throw abandoned();
            }
            ChannelFuture connecting = new Bootstrap()
                    .group(loops.main())
                    .channelFactory(channels)
                    .resolver(NoopAddressResolverGroup.INSTANCE)
                    .option(ChannelOption.AUTO_READ, false)
                    .option(ChannelOption.TCP_NODELAY, true)
                    .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) timeout.toMillis())
                    .option(ChannelOption.RECVBUF_ALLOCATOR, ChannelConnection.READS)
                    .handler(new ChannelInboundHandlerAdapter())
                    .connect(new InetSocketAddress(address, port));
            result.whenComplete((connection, failure) -> {
                if (failure != null && connecting.channel().isOpen()) {
                    connecting.channel().close();
                }
            });
            if (connecting.await().isSuccess()) {
                return connecting.channel();
            }
            timedOut |= connecting.cause() instanceof ConnectTimeoutException;
        }
        throw new DialFailure(
                "cannot connect to " + peer + (timedOut ? " within " + timeout.toSeconds() + " s" : ""),
                "check the address, and that the browser runs with --remote-debugging-port=" + port);
    }

    private String readVersion(Channel channel, InetSocketAddress address)
            throws ExecutionException, InterruptedException {
        String target = HttpExchange.send(
                        channel,
                        peer,
                        DevToolsRequests.version(address, url),
                        timeout,
                        response -> DevToolsRequests.endpoint(peer, response))
                .get();
        channel.close();
        return target;
    }

    private Connection upgrade(Channel channel, InetSocketAddress address, String target)
            throws ExecutionException, InterruptedException {
        String key = DevToolsRequests.newKey();
        return HttpExchange.send(channel, peer, DevToolsRequests.upgrade(address, target, key), timeout, response -> {
                    DevToolsRequests.checkUpgraded(peer, response, key);
                    return loops.attach(channel, peer, WebSocketFraming::client);
                })
                .get();
    }

    private DialFailure abandoned() {
        return new DialFailure("the dial to " + peer + " was abandoned", "cdpmux is stopping");
    }
}
