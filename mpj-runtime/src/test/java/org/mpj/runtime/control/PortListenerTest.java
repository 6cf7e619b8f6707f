package org.mpj.runtime.control;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.mpj.net.Network;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PortListenerTest {
    @Test
    void aCallerNamesBothVersionsIfTheyDiffer() throws IOException {
        Network network = new Network(Settings.fromSystemProperties());
        Network.Listening listening = network.listen(false);
        Secret key = Secret.random();
        try (ControlListener older = new ControlListener(
                listening.servers(),
                key,
                false,
                caller -> {
                    caller.send(String.class, "0.0.1");
                    caller.receive(String.class);
                    caller.close();
                },
                line -> {})) {
            older.start(failure -> true);
            assertThatThrownBy(() -> PortConnector.connect(
                            "mpj:" + listening.addresses() + "/" + key.reveal(), network, Duration.ofSeconds(30)))
                    .hasMessage("it has MPJ 0.0.1, but this process has " + Version.current());
        }
    }
}
