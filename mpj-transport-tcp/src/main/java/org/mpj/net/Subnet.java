package org.mpj.net;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The addresses that share their first bits with one. */
record Subnet(InetAddress address, int prefixBits) {
    private static final Pattern CIDR =
            Pattern.compile("(\\d+(?:\\.\\d+){3}|[\\p{XDigit}.]*:[\\p{XDigit}:.]*)(?:/(\\d{1,3}))?");

    /** Reads {@code 10.1.0.0/16}, {@code fd00::/8} or a single address. Empty if the text has none of these shapes. */
    static Optional<Subnet> parse(String text) {
        Matcher cidr = CIDR.matcher(text);
        if (!cidr.matches()) {
            return Optional.empty();
        }
        try {
            InetAddress address = Addresses.literal(cidr.group(1));
            int allBits = address.getAddress().length * Byte.SIZE;
            int prefixBits = cidr.group(2) == null ? allBits : Integer.parseInt(cidr.group(2));
            if (prefixBits > allBits) {
                throw new ProtocolException("an address has only " + allBits + " bits");
            }
            return Optional.of(new Subnet(address, prefixBits));
        } catch (ProtocolException e) {
            throw new IllegalArgumentException(text + " is no valid subnet: " + e.getMessage(), e);
        }
    }

    boolean contains(InetAddress other) {
        byte[] mine = address.getAddress();
        byte[] theirs = other.getAddress();
        int differingBits =
                new BigInteger(1, mine).xor(new BigInteger(1, theirs)).bitLength();
        return mine.length == theirs.length && differingBits <= mine.length * Byte.SIZE - prefixBits;
    }
}
