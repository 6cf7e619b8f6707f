package org.mpj.net;

import java.util.UUID;
import org.mpj.spi.Handshake;
import org.mpj.spi.Secret;

/**
 * What a listener and its callers must agree on.
 *
 * @param listener its identity, so that a handshake with one listener is of no use at another that has the same secret
 * @param plaintext whether this end has turned encryption off
 */
public record Credentials(UUID listener, Secret secret, boolean plaintext) {
    public Handshake handshake() {
        return new Handshake(secret, listener);
    }
}
