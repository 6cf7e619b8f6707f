package org.mpj.runtime.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.mpj.net.Network;
import org.mpj.runtime.agent.JvmCommand;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@EnabledOnOs(OS.LINUX)
class AcceptFailureTest {
    /** Prints the number of a port and then its log, until standard input ends. */
    static final class Listens {
        public static void main(String[] args) throws Exception {
            Network network = new Network(Settings.fromSystemProperties());
            Network.Listening listening = network.listen(false);
            PortListener port = new PortListener(network, listening, Secret.random(), System.out::println);
            System.out.println(listening.addresses().sockets().get(0).getPort());
            System.in.readAllBytes();
            port.close();
        }
    }

    @Test
    void aFailureIsLoggedAndThePortGoesOn() throws Exception {
        Process jvm = new ProcessBuilder(
                        JvmCommand.java(), "-cp", System.getProperty("java.class.path"), Listens.class.getName())
                .redirectErrorStream(true)
                .start();
        try (BufferedReader log = jvm.inputReader(StandardCharsets.UTF_8)) {
            int port = Integer.parseInt(log.readLine());
            // Opening files up to the limit would not do: a JIT compiler's thread may close one of its own after that.
            limitOpenFiles(jvm, 0);
            try (Socket caller = new Socket(InetAddress.getLoopbackAddress(), port)) {
                assertThat(log.readLine()).isEqualTo("cannot accept a connection: Too many open files");
                limitOpenFiles(jvm, 1000);
                assertThat(caller.getInputStream().read())
                        .as("the challenge's first byte")
                        .isNotNegative();
            }
            jvm.getOutputStream().close();
            assertThat(log.lines()).isEmpty();
        } finally {
            jvm.destroyForcibly();
        }
    }

    private static void limitOpenFiles(Process process, int softLimit) throws Exception {
        Process prlimit =
                new ProcessBuilder("prlimit", "--pid=" + process.pid(), "--nofile=" + softLimit + ":").start();
        assertThat(prlimit.waitFor()).isZero();
    }
}
