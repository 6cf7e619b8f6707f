package org.mpj.runtime.hosts;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mpj.net.Addresses;

/**
 * A machine, and how to log in to it.
 *
 * @param user empty for the default
 * @param sshPort 0 for the default
 */
public record Host(String name, String user, int sshPort) {
    /** Neither a name nor a user starts with a dash, so no command can take one for an option. */
    private static final Pattern NAME = Pattern.compile("[\\w:][\\w.:%-]{0,252}");

    private static final Pattern USER = Pattern.compile("(\\w[\\w.@\\\\$-]{0,252})?");

    /** Throws {@link IllegalArgumentException} unless every part is well formed. */
    public Host {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("\"" + name + "\" is not a host name");
        }
        if (!USER.matcher(user).matches()) {
            throw new IllegalArgumentException("\"" + user + "\" is not a user name");
        }
        if (sshPort > Addresses.MAX_PORT) {
            throw new IllegalArgumentException("there is no port " + sshPort);
        }
    }

    public static Host named(String name) {
        return new Host(name, "", 0);
    }

    /** Written out, since the generated method takes 10 ms to link, and every launch comes here. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Host host
                && name.equals(host.name)
                && user.equals(host.user)
                && sshPort == host.sshPort;
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    /** As ssh wants it. */
    public String login() {
        return user.isEmpty() ? name : user + "@" + name;
    }

    /** Equal for two spellings of one host. */
    public String key() {
        return user + "@" + name.toLowerCase(Locale.ROOT) + " " + sshPort;
    }
}
