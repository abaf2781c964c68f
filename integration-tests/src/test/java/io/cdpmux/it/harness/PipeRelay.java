package io.cdpmux.it.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;

/**
 * Runs under Wine, whose pipes a Linux process cannot open, and joins each loopback connection to a connection of its
 * own to the pipe. It opens that with the JDK alone, so it shares no code with the daemon.
 */
public final class PipeRelay {
    private static final int CHUNK = 1 << 16;

    private PipeRelay() {}

    public static void main(String[] arguments) throws IOException {
        try (ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            System.out.println("port " + server.getLocalPort() + " pid "
                    + ProcessHandle.current().pid() + " ready");
            while (true) {
                Socket socket = server.accept();
                var pipe = AsynchronousFileChannel.open(
                        Path.of("\\\\.\\pipe\\" + arguments[0]), StandardOpenOption.READ, StandardOpenOption.WRITE);
                pump(() -> toPipe(socket, pipe), socket, pipe);
                pump(() -> toSocket(pipe, socket), socket, pipe);
            }
        }
    }

    private static void pump(Callable<Boolean> step, Socket socket, AsynchronousFileChannel pipe) {
        new Thread(() -> {
                    try (socket;
                            pipe) {
                        while (step.call()) {}
                    } catch (Exception e) {
                        System.out.println("ended: " + e);
                    }
                })
                .start();
    }

    private static boolean toPipe(Socket socket, AsynchronousFileChannel pipe)
            throws IOException, InterruptedException, ExecutionException {
        byte[] bytes = new byte[CHUNK];
        int count = socket.getInputStream().read(bytes);
        for (ByteBuffer rest = ByteBuffer.wrap(bytes, 0, Math.max(count, 0)); rest.hasRemaining(); ) {
            pipe.write(rest, 0).get();
        }
        return count >= 0;
    }

    private static boolean toSocket(AsynchronousFileChannel pipe, Socket socket)
            throws IOException, InterruptedException, ExecutionException {
        byte[] bytes = new byte[CHUNK];
        int count = pipe.read(ByteBuffer.wrap(bytes), 0).get();
        socket.getOutputStream().write(bytes, 0, Math.max(count, 0));
        return count >= 0;
    }
}
