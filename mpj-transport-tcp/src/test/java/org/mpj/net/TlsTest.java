package org.mpj.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.security.cert.X509Certificate;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;

class TlsTest {
    private static final Hello OWN = Hello.of(new UUID(0, 0), 0, false, true);
    private static final Hello OTHER = new Hello(OWN.id(), 0, false, new byte[Tls.FINGERPRINT_BYTES]);

    @Test
    void bothEndsUseTls13WithTheCertificateThatWasNamed() throws Exception {
        assertThat(connect(OWN, OWN)).isEqualTo("TLSv1.3");
    }

    /** It has passed the handshake on between two true ends, and then brings a key of its own. */
    @Test
    void neitherEndAcceptsAManInTheMiddle() {
        assertThatThrownBy(() -> connect(OTHER, OWN)).hasMessageContaining("not that of the process");
        assertThatThrownBy(() -> connect(OWN, OTHER)).hasMessageContaining("not that of the process");
    }

    @Test
    void theCertificateIsSignedByItsOwnKey() throws Exception {
        X509Certificate certificate = SelfSignedKey.generate().certificate;

        certificate.verify(certificate.getPublicKey());
        assertThat(certificate.getSubjectX500Principal().getName()).isEqualTo("CN=MPJ");
        assertThat(certificate.getPublicKey())
                .isNotEqualTo(SelfSignedKey.generate().certificate.getPublicKey());
    }

    private static String connect(Hello dialerExpects, Hello listenerExpects) throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket dialer = new Socket(server.getInetAddress(), server.getLocalPort());
                Socket listener = server.accept()) {
            SSLSocket accepted = (SSLSocket) Tls.wrap(listener, listenerExpects, false);
            FutureTask<String> protocol = new FutureTask<>(() -> {
                accepted.startHandshake();
                return accepted.getSession().getProtocol();
            });
            new Thread(protocol).start();
            try {
                ((SSLSocket) Tls.wrap(dialer, dialerExpects, true)).startHandshake();
            } catch (SocketException e) {
                // The listener has hung up, and its own failure says why.
            }
            return protocol.get();
        }
    }
}
