package org.mpj.internal.codec;

import java.io.IOException;

/** The bytes do not start with the fingerprint of the type that was expected. */
public final class SchemaMismatchException extends IOException {
    private static final long serialVersionUID = 1;

    SchemaMismatchException(Schema expected) {
        super("expected a " + expected.name
                + ", but the sender used another type, another version of that type or another codec;"
                + " both sides must pass the same class to Codec.of");
    }
}
