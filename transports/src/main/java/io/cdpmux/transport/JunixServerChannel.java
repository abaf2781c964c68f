package io.cdpmux.transport;

import io.netty.channel.Channel;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ServerChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.newsclub.net.unix.AFUNIXSelectorProvider;
import org.newsclub.net.unix.AFUNIXServerSocketChannel;
import org.newsclub.net.unix.AFUNIXSocketAddress;
import org.newsclub.net.unix.AFUNIXSocketChannel;
import org.newsclub.net.unix.AFUNIXSocketCredentials;

/** A unix server socket through junixsocket, whose accepted channels keep their peer's credentials within reach. */
final class JunixServerChannel extends NioServerSocketChannel {
    private JunixServerChannel(AFUNIXServerSocketChannel socket) {
        super(socket);
    }

    /** junixsocket's selector serves no other kind of channel, so this needs a loop of its own. */
    static IoHandlerFactory ioHandler() {
        return NioIoHandler.newFactory(AFUNIXSelectorProvider.provider());
    }

    static ServerChannel open() {
        try {
            AFUNIXServerSocketChannel socket = AFUNIXServerSocketChannel.open();
            // The file may be another daemon's by then.
            socket.setDeleteOnClose(false);
            return new JunixServerChannel(socket);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static SocketAddress address(Path path) throws IOException {
        return AFUNIXSocketAddress.of(path);
    }

    static long peerPid(Channel accepted) throws IOException {
        AFUNIXSocketCredentials credentials = ((Accepted) accepted).socket.getPeerCredentials();
        return credentials == null ? 0 : credentials.getPid();
    }

    @Override
    protected int doReadMessages(List<Object> accepted) throws IOException {
        AFUNIXSocketChannel socket = ((AFUNIXServerSocketChannel) javaChannel()).accept();
        if (socket == null) {
            return 0;
        }
        accepted.add(new Accepted(this, socket));
        return 1;
    }

    private static final class Accepted extends NioSocketChannel {
        private final AFUNIXSocketChannel socket;

        Accepted(Channel parent, AFUNIXSocketChannel socket) {
            super(parent, socket);
            this.socket = socket;
        }
    }
}
