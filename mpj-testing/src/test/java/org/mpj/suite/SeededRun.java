package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.mpj.Mpj;
import org.mpj.resilience.Resilient;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Transport;
import org.mpj.spi.TransportProvider;
import org.mpj.testing.TestJob;

/** One job of {@link SeededDeathsTest}. Its seed chooses the ranks, the hosts, the transport and the deaths. It notes how far the work had come at each death. */
final class SeededRun {
    private static final Duration DEADLINE = Duration.ofSeconds(60);

    final long seed;
    final int ranks;
    final int deaths;

    /** For each death before the end of the work, the percentage that was done. */
    final Queue<Integer> percentAtDeaths = new ConcurrentLinkedQueue<>();

    private final Wire wire;
    private final int hosts;
    private final boolean strict;
    private final AtomicInteger percent = new AtomicInteger();

    SeededRun(long seed) {
        SplittableRandom random = new SplittableRandom(~seed);
        this.seed = seed;
        this.ranks = random.nextInt(4, 8);
        this.deaths = random.nextInt(1, 4);
        this.strict = random.nextInt(8) == 0;
        this.hosts = random.nextInt(4) == 0 ? 2 : 1;
        this.wire = seed % 10 == 8 && Wire.SHM.isSupported() ? Wire.SHM : seed % 10 == 9 ? Wire.TCP : Wire.MEMORY;
    }

    void reached(int done, int total) {
        percent.accumulateAndGet((100 * done + total - 1) / total, Math::max);
    }

    /** Runs a body in which different ranks die, and checks that just so many have. */
    void run(int killWithin, Mpj.Body body) {
        int[] victims = new int[deaths];
        Arrays.fill(victims, TestJob.ANY_RANK);
        AtomicInteger survivors = new AtomicInteger();
        job(wire.newProvider(), victims, killWithin).run(world -> {
            try {
                body.run(world);
                world.job().close(); // where a rank dies that has had too few steps
                survivors.incrementAndGet();
            } catch (Throwable e) { // a death, or else the job fails
                noteDeath();
                throw e;
            }
        });
        assertThat(survivors).as("survivors").hasValue(ranks - deaths);
    }

    /** Runs a body whose dead ranks are replaced. With every other seed, the first two deaths are of the same rank. */
    void run(int killWithin, Path directory, Resilient.Body body) {
        int[] victims = new int[deaths];
        Arrays.fill(victims, TestJob.ANY_RANK);
        SplittableRandom random = new SplittableRandom(seed + 1);
        if (random.nextBoolean()) {
            Arrays.fill(victims, 0, Math.min(2, deaths), random.nextInt(ranks));
        }
        Set<Thread> rankThreads = ConcurrentHashMap.newKeySet();
        TransportProvider real = wire.newProvider();
        TransportProvider counting = new TransportProvider() {
            @Override
            public String name() {
                return real.name();
            }

            @Override
            public Transport open(Endpoint endpoint) throws IOException {
                synchronized (rankThreads) {
                    if (rankThreads.add(Thread.currentThread()) && rankThreads.size() > ranks) {
                        noteDeath();
                    }
                }
                return real.open(endpoint);
            }
        };
        job(counting, victims, killWithin).run(directory, body);
        assertThat(rankThreads.size() - ranks).as("replacements").isBetween(0, deaths);
    }

    private void noteDeath() {
        int done = percent.get();
        if (done < 100) {
            percentAtDeaths.add(done);
        }
    }

    private TestJob job(TransportProvider transport, int[] victims, int killWithin) {
        TestJob job = TestJob.of(ranks)
                .hosts(hosts)
                .transport(List.of(transport))
                .timeout(DEADLINE)
                .kill(victims)
                .killWithin(killWithin)
                .seed(seed);
        return strict ? job.strict() : job;
    }

    @Override
    public String toString() {
        return "seed " + seed + " (" + ranks + " ranks on " + hosts + " hosts, " + deaths + " deaths, " + wire
                + (strict ? ", strict)" : ")");
    }
}
