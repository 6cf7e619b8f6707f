package org.mpj.internal.job;

import java.util.List;
import org.mpj.spi.Contact;
import org.mpj.spi.Machine;
import org.mpj.spi.Settings;
import org.mpj.spi.TransportProvider;

/** The place of a program that nobody started as a rank: a world of one. */
final class SingletonMembership implements Membership {
    private final Settings settings = Settings.fromSystemProperties();

    @Override
    public int rank() {
        return 0;
    }

    @Override
    public String host() {
        return Machine.name();
    }

    @Override
    public int ranksOnHost() {
        return 1;
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public List<TransportProvider> transports() {
        return List.of();
    }

    @Override
    public List<Contact> meet(Contact mine) {
        return List.of(mine);
    }

    @Override
    public void failed(Throwable failure) {
        Memberships.endSpawned();
    }

    @Override
    public void abort(Throwable cause) {
        Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), cause);
        abort(1);
    }

    @Override
    public void abort(int exitCode) {
        System.exit(exitCode);
    }
}
