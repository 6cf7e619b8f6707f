package org.mpj.suite;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.mpj.Mpj;

/** How the calls on a window reach their targets. With two hosts, the last rank is alone on the second. */
record Route(Setup setup, boolean twoHosts) {
    /** From three ranks on, an allocated window has callers in shared memory and callers by messages. */
    static final Route MIXED = new Route(Wire.SHM.world(), true);

    static Stream<Route> all() {
        Stream<Setup> setups =
                Stream.concat(Wire.supported().map(Wire::world), Setup.shaken().limit(1));
        return Stream.concat(
                Stream.of(MIXED).filter(route -> route.setup.wire().isSupported()),
                setups.map(setup -> new Route(setup, false)));
    }

    Route with(String property, Object value) {
        return new Route(setup.with(property, value), twoHosts);
    }

    void run(int ranks, Mpj.Body body) {
        setup.run(
                IntStream.range(0, ranks)
                        .mapToObj(rank -> twoHosts && rank == ranks - 1 ? "b" : "a")
                        .toList(),
                body);
    }

    @Override
    public String toString() {
        return setup + (twoHosts ? " on two hosts" : "");
    }
}
