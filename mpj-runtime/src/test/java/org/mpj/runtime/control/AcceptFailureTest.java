package org.mpj.runtime.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.mpj.spi.Secret;

@Timeout(30)
class AcceptFailureTest {
    @Test
    void aFailureThatLastsIsLoggedOnce() throws Exception {
        CountDownLatch attempts = new CountDownLatch(3);
        ServerSocket exhausted = new ServerSocket() {
            @Override
            public Socket accept() throws IOException {
                attempts.countDown();
                throw new SocketException("Too many open files");
            }
        };
        List<String> log = new CopyOnWriteArrayList<>();
        try (ControlListener listener = new ControlListener(exhausted, Secret.random(), 4, Duration.ofSeconds(30))) {
            listener.start(ControlConnection::close, log::add);
            attempts.await();
        }

        assertThat(log).containsExactly("cannot accept a control connection: Too many open files");
    }
}
