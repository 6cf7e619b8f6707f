import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.mpj.Codec;

/**
 * Times {@code Codec.of} beside a codec written by hand, for a record of six doubles and a long, alone and in a list. The two take
 * turns, and the clock is the thread's CPU time. With the argument {@code hand} or {@code of}, it times only that codec's first
 * 100,000 records.
 *
 * <pre>java -cp mpj-core/target/classes bench/data/Codecs.java [hand | of]</pre>
 */
public final class Codecs {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final int BATCH = 1000;
    private static final int RECORDS_PER_ROUND = 500_000;
    private static final int WARM_UP_ROUNDS = 20;
    private static final int ROUNDS = 41;
    private static final int COLD_RECORDS = 100_000;
    private static final int PARTICLE_BYTES = 6 * Double.BYTES + Long.BYTES;

    record Particle(double x, double y, double z, double vx, double vy, double vz, long id) {}

    static final class ByHand implements Codec<Particle> {
        @Override
        public byte[] encode(Particle particle) {
            return put(ByteBuffer.allocate(PARTICLE_BYTES).order(ByteOrder.LITTLE_ENDIAN), particle).array();
        }

        @Override
        public Particle decode(ByteBuffer bytes) {
            return get(bytes.order(ByteOrder.LITTLE_ENDIAN));
        }
    }

    static final class ListByHand implements Codec<List<Particle>> {
        @Override
        public byte[] encode(List<Particle> particles) {
            ByteBuffer out = ByteBuffer.allocate(particles.size() * PARTICLE_BYTES).order(ByteOrder.LITTLE_ENDIAN);
            for (Particle particle : particles) {
                put(out, particle);
            }
            return out.array();
        }

        @Override
        public List<Particle> decode(ByteBuffer bytes) {
            bytes.order(ByteOrder.LITTLE_ENDIAN);
            List<Particle> particles = new ArrayList<>(bytes.remaining() / PARTICLE_BYTES);
            while (bytes.hasRemaining()) {
                particles.add(get(bytes));
            }
            return particles;
        }
    }

    private static ByteBuffer put(ByteBuffer out, Particle p) {
        out.putDouble(p.x()).putDouble(p.y()).putDouble(p.z());
        return out.putDouble(p.vx()).putDouble(p.vy()).putDouble(p.vz()).putLong(p.id());
    }

    private static Particle get(ByteBuffer in) {
        return new Particle(in.getDouble(), in.getDouble(), in.getDouble(), in.getDouble(), in.getDouble(), in.getDouble(),
                in.getLong());
    }

    public static void main(String[] args) throws IOException {
        List<Particle> particles = new ArrayList<>();
        for (int i = 0; i < BATCH; i++) {
            particles.add(new Particle(i, i + 0.1, i + 0.2, -i, i * 0.5, i * 0.25, i));
        }
        if (args.length > 0) {
            cold(args[0], particles);
            return;
        }
        compare("one record", new ByHand(), Codec.of(Particle.class), particles);
        compare("list of " + BATCH, new ListByHand(), Codec.listOf(Codec.of(Particle.class)), List.of(particles));
    }

    private static void cold(String which, List<Particle> particles) throws IOException {
        long start = THREADS.getCurrentThreadCpuTime();
        Codec<Particle> codec = which.equals("hand") ? new ByHand() : Codec.of(Particle.class);
        long made = THREADS.getCurrentThreadCpuTime();
        long nanos = roundTrips(codec, particles, COLD_RECORDS / BATCH);
        System.out.printf(Locale.ROOT, "%s: %.1f ms to make, %.1f ms for the first %,d records%n", which, (made - start) / 1e6,
                nanos / 1e6, COLD_RECORDS);
    }

    /** Prints the medians of the rounds. The values hold {@link #BATCH} records in all. */
    private static <T> void compare(String name, Codec<T> byHand, Codec<T> derived, List<T> values) throws IOException {
        double[] handNanos = new double[ROUNDS];
        double[] derivedNanos = new double[ROUNDS];
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            int slot = Math.max(round, 0);
            handNanos[slot] = (double) roundTrips(byHand, values, RECORDS_PER_ROUND / BATCH) / RECORDS_PER_ROUND;
            derivedNanos[slot] = (double) roundTrips(derived, values, RECORDS_PER_ROUND / BATCH) / RECORDS_PER_ROUND;
        }
        System.out.printf(Locale.ROOT, "%s: by hand %.1f ns, Codec.of %.1f ns for each record; ratio %.2f%n", name,
                median(handNanos), median(derivedNanos), median(derivedNanos) / median(handNanos));
    }

    /** Returns nanoseconds. The bytes and the results are stored, as a message's are, so that the compiler cannot drop them. */
    private static <T> long roundTrips(Codec<T> codec, List<T> values, int times) throws IOException {
        byte[][] encoded = new byte[values.size()][];
        Object[] decoded = new Object[values.size()];
        long start = THREADS.getCurrentThreadCpuTime();
        for (int time = 0; time < times; time++) {
            roundTrip(codec, values, encoded, decoded);
        }
        long nanos = THREADS.getCurrentThreadCpuTime() - start;
        if (!Arrays.asList(decoded).equals(values)) {
            throw new AssertionError("the values did not come back");
        }
        return nanos;
    }

    private static <T> void roundTrip(Codec<T> codec, List<T> values, byte[][] encoded, Object[] decoded) throws IOException {
        for (int i = 0; i < encoded.length; i++) {
            encoded[i] = codec.encode(values.get(i));
        }
        for (int i = 0; i < encoded.length; i++) {
            decoded[i] = codec.decode(ByteBuffer.wrap(encoded[i]));
        }
    }

    private static double median(double[] values) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        return sorted[sorted.length / 2];
    }
}
