package io.cdpmux.it;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A loopback relay to a browser, which can lose the browser's messages and be cut. */
final class Cable implements AutoCloseable {
    private final ServerSocket server = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final URI browser;
    private volatile boolean deaf;

    Cable(String webSocket) throws IOException {
        browser = URI.create(webSocket);
        new Thread(this::accept).start();
    }

    String ws() {
        return "ws://127.0.0.1:" + server.getLocalPort() + browser.getPath();
    }

    /** Drops what the browser sends, until the next connection. */
    void deafen() {
        deaf = true;
    }

    void cut() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private void accept() {
        try {
            while (true) {
                Socket near = server.accept();
                Socket far = new Socket(InetAddress.getLoopbackAddress(), browser.getPort());
                sockets.addAll(List.of(near, far));
                deaf = false;
                new Thread(() -> copy(near, far, false)).start();
                new Thread(() -> copy(far, near, true)).start();
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private void copy(Socket from, Socket to, boolean lossy) {
        byte[] bytes = new byte[1 << 16];
        try (from;
                to) {
            for (int n = from.getInputStream().read(bytes);
                    n >= 0;
                    n = from.getInputStream().read(bytes)) {
                if (!(lossy && deaf)) {
                    to.getOutputStream().write(bytes, 0, n);
                }
            }
        } catch (IOException cut) {
            // Both ends are closed, which is all that a cut is.
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        cut();
    }
}
