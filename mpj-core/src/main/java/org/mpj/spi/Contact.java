package org.mpj.spi;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** How to reach one process: who it is, where it listens on each transport, and what it asks of its peers. */
public final class Contact {
    private static final int MAX_ADDRESS_BYTES = 0xFFFF;

    private final UUID id;
    private final String host;
    private final String machine;
    private final Secret secret;
    private final Settings settings;
    private final Map<String, byte[]> addresses;

    /** Makes this process's contact, from addresses filed by {@link TransportProvider#name()}, of at most 65,535 bytes each. */
    public Contact(UUID id, String host, Secret secret, Settings settings, Map<String, byte[]> addresses) {
        this(id, host, Machine.ID, secret, settings, addresses);
    }

    private Contact(
            UUID id, String host, String machine, Secret secret, Settings settings, Map<String, byte[]> addresses) {
        this.machine = machine;
        addresses.forEach((transport, address) -> {
            if (address.length > MAX_ADDRESS_BYTES) {
                throw new IllegalArgumentException("the address of transport " + transport + " has " + address.length
                        + " bytes, but the limit is " + MAX_ADDRESS_BYTES);
            }
        });
        this.id = id;
        this.host = host;
        this.secret = secret;
        this.settings = settings;
        this.addresses = Map.copyOf(addresses);
    }

    /** The process's identity, unique across jobs. */
    public UUID id() {
        return id;
    }

    /** The name of the process's host. */
    public String host() {
        return host;
    }

    /** Equal for the processes of one host. Two sites may well have hosts of the same name. */
    public String hostKey() {
        return host + " " + machine;
    }

    /** What the process wants proved before it lets a connection in. */
    public Secret secret() {
        return secret;
    }

    /** The process's properties. Its peers keep to the limits in them. */
    public Settings settings() {
        return settings;
    }

    /** The same process, as those see it that can reach it only at this address of this transport. */
    public Contact via(String transport, byte[] address) {
        return new Contact(id, host, machine, secret, settings, Map.of(transport, address));
    }

    /** The process's {@link Transport#address} on the named transport, if it has that one. */
    public Optional<byte[]> address(String transport) {
        return Optional.ofNullable(addresses.get(transport)).map(byte[]::clone);
    }

    /** Writes the contact, so that only the holders of {@code seal} learn its secret. */
    public void writeTo(DataOutput out, Secret seal) throws IOException {
        out.writeLong(id.getMostSignificantBits());
        out.writeLong(id.getLeastSignificantBits());
        out.writeUTF(host);
        out.writeUTF(machine);
        secret.maskedBy(seal, id).writeTo(out);
        settings.writeTo(out);
        out.writeByte(addresses.size());
        for (Map.Entry<String, byte[]> address : addresses.entrySet()) {
            out.writeUTF(address.getKey());
            out.writeShort(address.getValue().length);
            out.write(address.getValue());
        }
    }

    /** Reads what {@link #writeTo} wrote. */
    public static Contact readFrom(DataInput in, Secret seal) throws IOException {
        UUID id = new UUID(in.readLong(), in.readLong());
        String host = in.readUTF();
        String machine = in.readUTF();
        Secret secret = Secret.readFrom(in).maskedBy(seal, id);
        Settings settings = Settings.readFrom(in);
        Map<String, byte[]> addresses = new HashMap<>();
        for (int left = in.readUnsignedByte(); left > 0; left--) {
            String transport = in.readUTF();
            byte[] address = new byte[in.readUnsignedShort()];
            in.readFully(address);
            addresses.put(transport, address);
        }
        return new Contact(id, host, machine, secret, settings, addresses);
    }
}
