package org.mpj.net;

import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Mutual TLS 1.3, by the JDK, with no certificate authority. Each JVM makes a self-signed certificate of its own. The two ends of a
 * connection exchange their certificates' fingerprints in the handshake that proves the job's secret, and then accept no other
 * certificate. WebRTC ties its certificates to a session in the same way (RFC 8122).
 */
public final class Tls {
    static final int FINGERPRINT_BYTES = 32;

    private static final String PROTOCOL = "TLSv1.3";
    private static final String CIPHER_SUITE = "TLS_AES_128_GCM_SHA256";

    private static @Nullable SelfSignedKey own;

    private Tls() {}

    /** The SHA-256 hash of this JVM's certificate. */
    static byte[] fingerprint() {
        return fingerprint(own().certificate);
    }

    private static synchronized SelfSignedKey own() {
        if (own == null) {
            own = SelfSignedKey.generate();
        }
        return own;
    }

    /** For a connection whose other end has sent this hello. */
    public static SSLEngine engine(Hello peer, boolean dialed) {
        SSLEngine engine = context(peer).createSSLEngine();
        engine.setUseClientMode(dialed);
        engine.setSSLParameters(parameters());
        return engine;
    }

    /** As {@link #engine}, over a blocking socket. TLS starts with the first read or write. */
    public static Socket wrap(Socket socket, Hello peer, boolean dialed) throws IOException {
        SSLSocket secure =
                (SSLSocket) context(peer).getSocketFactory().createSocket(socket, null, socket.getPort(), true);
        secure.setUseClientMode(dialed);
        secure.setSSLParameters(parameters());
        return secure;
    }

    /** Describes a failure of TLS. Netty's message for a damaged record would list all its bytes. */
    public static String explain(SSLException failure) {
        return "the encrypted connection has failed, as it does if a byte is changed on the way (TLS: "
                + String.valueOf(failure.getMessage()).replaceFirst(": \\p{XDigit}+$", "") + ")";
    }

    private static SSLParameters parameters() {
        SSLParameters parameters = new SSLParameters(new String[] {CIPHER_SUITE}, new String[] {PROTOCOL});
        parameters.setNeedClientAuth(true);
        return parameters;
    }

    /** Each connection has a context of its own, which trusts one certificate and has no earlier session to resume. */
    private static SSLContext context(Hello peer) {
        try {
            SSLContext context = SSLContext.getInstance(PROTOCOL);
            context.init(new KeyManager[] {own()}, new TrustManager[] {new PinnedTrust(peer.fingerprint())}, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw unavailable(e);
        }
    }

    private static byte[] fingerprint(X509Certificate certificate) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(certificate.getEncoded());
        } catch (GeneralSecurityException e) {
            throw unavailable(e);
        }
    }

    static IllegalStateException unavailable(GeneralSecurityException cause) {
        return new IllegalStateException(
                "this JVM cannot encrypt (" + cause.getMessage()
                        + "); use a full JDK, or --plaintext on a trusted network",
                cause);
    }

    private static final class PinnedTrust implements X509TrustManager {
        private final byte[] expected;

        PinnedTrust(byte[] expected) {
            this.expected = expected;
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            if (!MessageDigest.isEqual(expected, fingerprint(chain[0]))) {
                throw new CertificateException("the certificate is not that of the process which proved the secret");
            }
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            checkServerTrusted(chain, authType);
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
