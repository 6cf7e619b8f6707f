package org.mpj.net;

import java.io.ByteArrayInputStream;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.HexFormat;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/** A new Ed25519 key with its certificate, which TLS presents whatever it is asked for. Neither is ever stored. */
final class SelfSignedKey extends X509ExtendedKeyManager {
    private static final String ALGORITHM = "Ed25519";

    /** TLS asks for a key by this name of its family. */
    private static final String KEY_TYPE = "EdDSA";

    // The JDK has no public way to make a certificate. These are the fixed parts of one, in DER (RFC 5280, section
    // 4.1).
    private static final String SIGNATURE_ALGORITHM = "300506032b6570"; // Ed25519
    private static final String NAME = "300e310c300a06035504030c034d504a"; // CN=MPJ
    private static final String SERIAL_NUMBER = "020101";
    private static final String VALIDITY = "3020" + "170d3730303130313030303030305a" // from 1970
            + "180f39393939313233313233353935395a"; // to 9999, so that the hosts' clocks do not matter

    final X509Certificate certificate;
    private final PrivateKey key;

    private SelfSignedKey(X509Certificate certificate, PrivateKey key) {
        this.certificate = certificate;
        this.key = key;
    }

    static SelfSignedKey generate() {
        HexFormat hex = HexFormat.of();
        try {
            KeyPair pair = KeyPairGenerator.getInstance(ALGORITHM).generateKeyPair();
            String signed = sequence(SERIAL_NUMBER
                    + SIGNATURE_ALGORITHM
                    + NAME
                    + VALIDITY
                    + NAME
                    + hex.formatHex(pair.getPublic().getEncoded()));
            Signature signer = Signature.getInstance(ALGORITHM);
            signer.initSign(pair.getPrivate());
            signer.update(hex.parseHex(signed));
            String signature = "034100" + hex.formatHex(signer.sign()); // a BIT STRING of 64 bytes
            byte[] encoded = hex.parseHex(sequence(signed + SIGNATURE_ALGORITHM + signature));
            return new SelfSignedKey(
                    (X509Certificate) CertificateFactory.getInstance("X.509")
                            .generateCertificate(new ByteArrayInputStream(encoded)),
                    pair.getPrivate());
        } catch (GeneralSecurityException e) {
            throw Tls.unavailable(e);
        }
    }

    /** A SEQUENCE of up to 255 bytes. */
    private static String sequence(String content) {
        int bytes = content.length() / 2;
        return (bytes < 128 ? "30" : "3081") + HexFormat.of().toHexDigits((byte) bytes) + content;
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        return new X509Certificate[] {certificate};
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        return key;
    }

    @Override
    public @Nullable String chooseServerAlias(String type, Principal[] issuers, @Nullable Socket socket) {
        return type.equals(KEY_TYPE) ? KEY_TYPE : null;
    }

    @Override
    public @Nullable String chooseClientAlias(String[] types, Principal[] issuers, @Nullable Socket socket) {
        return List.of(types).contains(KEY_TYPE) ? KEY_TYPE : null;
    }

    @Override
    public @Nullable String chooseEngineServerAlias(String type, Principal[] issuers, SSLEngine engine) {
        return chooseServerAlias(type, issuers, null);
    }

    @Override
    public @Nullable String chooseEngineClientAlias(String[] types, Principal[] issuers, SSLEngine engine) {
        return chooseClientAlias(types, issuers, null);
    }

    @Override
    public String[] getServerAliases(String type, Principal[] issuers) {
        return new String[] {KEY_TYPE};
    }

    @Override
    public String[] getClientAliases(String type, Principal[] issuers) {
        return new String[] {KEY_TYPE};
    }
}
