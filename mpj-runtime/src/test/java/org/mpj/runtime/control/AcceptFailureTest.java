package org.mpj.runtime.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Closeable;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.mpj.net.Network;
import org.mpj.runtime.agent.JvmCommand;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;

@Timeout(60)
@EnabledOnOs(OS.LINUX)
class AcceptFailureTest {
    /** Opens a port, uses up its descriptors, and calls the port. Then it frees them, and calls again. */
    static final class RunsOutOfFiles {
        public static void main(String[] args) throws Exception {
            Network network = new Network(Settings.fromSystemProperties());
            CountDownLatch failed = new CountDownLatch(1);
            Network.Listening listening = network.listen(false);
            PortListener port = new PortListener(network, listening, Secret.random(), line -> {
                System.out.println(line);
                failed.countDown();
            });
            SocketChannel caller = SocketChannel.open();
            List<Closeable> files = new ArrayList<>();
            try {
                while (true) {
                    files.add(new FileInputStream("/dev/null"));
                }
            } catch (FileNotFoundException full) {
                caller.connect(listening.addresses().sockets().get(0));
                failed.await();
            }
            for (Closeable file : files) {
                file.close();
            }
            System.out.println("challenge " + (caller.read(ByteBuffer.allocate(1)) > 0));
            port.close();
        }
    }

    @Test
    void aFailureIsLoggedOnceAndThePortGoesOn() throws Exception {
        Process jvm = new ProcessBuilder(
                        "sh",
                        "-c",
                        "ulimit -n 200; exec \"$@\"",
                        "sh",
                        JvmCommand.java(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        RunsOutOfFiles.class.getName())
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(jvm.waitFor(50, TimeUnit.SECONDS)).isTrue();
            assertThat(jvm.inputReader(StandardCharsets.UTF_8).lines())
                    .containsExactly("cannot accept a connection: Too many open files", "challenge true");
        } finally {
            jvm.destroyForcibly();
        }
    }
}
