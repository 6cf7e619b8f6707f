package org.mpj.runtime.hosts;

import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.mpj.spi.Machine;

/** Knows the launcher's own host by any of its names. */
public final class LocalHost {
    private final String name = Machine.name();
    private final Map<String, Boolean> answers = new ConcurrentHashMap<>();

    /** This host. A kernel may have a name that no hostfile could hold. */
    public Host host() {
        return Host.named(name.matches("\\w[\\w.-]*") ? name : "localhost");
    }

    /** Whether this is the host, for the same user and with no port of its own. It may ask the name service. */
    public boolean is(Host other) {
        return other.sshPort() == 0
                && (other.user().isEmpty() || other.user().equals(System.getProperty("user.name")))
                && (isCalled(other.name()) || answers.computeIfAbsent(other.name(), this::leadsHere));
    }

    private boolean isCalled(String other) {
        return other.equalsIgnoreCase(host().name())
                || other.equalsIgnoreCase(shortName(name))
                || other.equalsIgnoreCase("localhost");
    }

    private static String shortName(String full) {
        return full.replaceFirst("\\..*", "");
    }

    private boolean leadsHere(String other) {
        try {
            InetAddress address = InetAddress.getByName(other);
            return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
        } catch (UnknownHostException | SocketException e) {
            // ssh may know it by its own configuration. Failing that, this host's name with any domain means this host.
            return name.equalsIgnoreCase(shortName(other));
        }
    }
}
