package org.mpj.net;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mpj.spi.Contact;

/**
 * Where a listener may be reached. As text, it needs no quotes in a shell: {@code 10.0.0.1:4711,fd00::1:4711@1c9e03b2}.
 *
 * @param loopbackId equal for processes that share their loopback interface
 * @param relayed whether a relay listens there, so that a connection may go on to another host
 */
public record Addresses(List<InetSocketAddress> sockets, String loopbackId, boolean relayed) {
    /** The name of the transport under which a {@link Contact} holds them. */
    public static final String TRANSPORT = "tcp";

    public static final int MAX_PORT = 0xFFFF;

    private static final String RELAYED = "+";
    private static final Pattern FORM = Pattern.compile("([\\p{XDigit}.:,]{1,4096})@(\\p{XDigit}+)(\\+?)");
    private static final Pattern SOCKET = Pattern.compile("(.+):(\\d{1,5})");

    /** Reads what {@link #toString()} gave. It looks up no name. */
    public static Addresses parse(String text) throws ProtocolException {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            throw new ProtocolException("its list of addresses is damaged");
        }
        List<InetSocketAddress> sockets = new ArrayList<>();
        for (String each : form.group(1).split(",", -1)) {
            Matcher socket = SOCKET.matcher(each);
            if (!socket.matches() || Integer.parseInt(socket.group(2)) > MAX_PORT) {
                throw new ProtocolException(each + " is no address with a port");
            }
            sockets.add(new InetSocketAddress(literal(socket.group(1)), Integer.parseInt(socket.group(2))));
        }
        return new Addresses(sockets, form.group(2), form.group(3).equals(RELAYED));
    }

    /** The JDK would ask the name service about anything that is not a valid address, unless it is in brackets. */
    static InetAddress literal(String ip) throws ProtocolException {
        try {
            return InetAddress.getByName(ip.contains(":") ? "[" + ip + "]" : "[::ffff:" + ip + "]");
        } catch (UnknownHostException e) {
            throw new ProtocolException(ip + " is no address");
        }
    }

    public static Addresses of(Contact process) throws ProtocolException {
        return parse(new String(process.address(TRANSPORT).orElseThrow(), StandardCharsets.US_ASCII));
    }

    /** The form that a {@link Contact} holds. */
    public byte[] toBytes() {
        return toString().getBytes(StandardCharsets.US_ASCII);
    }

    /** An address as errors show it. */
    public static String show(InetSocketAddress socket) {
        return socket.getAddress().getHostAddress().replaceFirst("%.*", "") + ":" + socket.getPort();
    }

    @Override
    public String toString() {
        return String.join(",", sockets.stream().map(Addresses::show).toList()) + "@" + loopbackId
                + (relayed ? RELAYED : "");
    }
}
