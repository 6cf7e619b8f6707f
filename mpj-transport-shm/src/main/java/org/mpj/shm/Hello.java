package org.mpj.shm;

import java.nio.ByteBuffer;
import java.util.UUID;

/** What a writer puts in a {@link Ring} that it opens: who it is, and where its own segment is. */
record Hello(UUID id, Address address) {
    static Hello parse(ByteBuffer bytes) {
        UUID id = new UUID(bytes.getLong(), bytes.getLong());
        byte[] address = new byte[bytes.remaining()];
        bytes.get(address);
        return new Hello(id, Address.parse(address));
    }

    byte[] toBytes() {
        byte[] rest = address.toBytes();
        return ByteBuffer.allocate(2 * Long.BYTES + rest.length)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits())
                .put(rest)
                .array();
    }
}
