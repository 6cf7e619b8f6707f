package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Message;
import org.mpj.Op;
import org.mpj.shm.ShmTransportProvider;
import org.mpj.spi.Contact;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Transport;
import org.mpj.spi.TransportProvider;
import org.mpj.tcp.TcpTransportProvider;

/** What is particular to shared memory: rings that fill up, and company with TCP. */
class SharedMemoryTest {
    /** Raise it for a long run: {@code mvn test -Dtest=SharedMemoryTest -Dstress.rounds=2000}. */
    private static final int ROUNDS = Integer.getInteger("stress.rounds", 2);

    private static final int MESSAGES = 1500;

    static LongStream seeds() {
        return LongStream.range(0, ROUNDS);
    }

    /** The small ring wraps round and fills up all the time, and the pauses let ranks fall asleep. */
    @ParameterizedTest
    @MethodSource("seeds")
    void manySendersFillTheirRingsWithoutAWrongByte(long seed) {
        int ranks = 2 + (int) (seed % 4);
        Wire.SHM
                .world()
                .with("mpj.shm.ring", seed % 3 == 2 ? 1 << 20 : 16 << 10)
                .run(
                        ranks,
                        comm -> Samples.onThreads(2, thread -> {
                            if (thread == 0) {
                                send(comm, new SplittableRandom(seed * ranks + comm.rank()));
                                return;
                            }
                            int[] next = new int[ranks];
                            for (int i = 0; i < MESSAGES * (ranks - 1); i++) {
                                Message message = comm.mprobe(Comm.ANY_SOURCE, Comm.ANY_TAG);
                                int source = message.status().source();
                                assertThat(message.status().tag()).isEqualTo(next[source]++);
                                byte[] data = message.recv(Datatype.BYTE);
                                Samples.assertSame(
                                        data,
                                        Samples.bytes(
                                                data.length, checksumSeed(source, next[source] - 1, data.length)));
                            }
                        }));
    }

    private static void send(Communicator comm, SplittableRandom random) {
        for (int tag = 0; tag < MESSAGES; tag++) {
            for (int step = 1; step < comm.size(); step++) {
                int length = random.nextInt(1 << random.nextInt(19));
                byte[] data = Samples.bytes(length, checksumSeed(comm.rank(), tag, length));
                comm.send(Buf.of(data), (comm.rank() + step) % comm.size(), tag);
            }
            if (random.nextInt(100) == 0) {
                LockSupport.parkNanos(random.nextInt(4_000_000));
            }
        }
    }

    private static long checksumSeed(int source, int tag, int length) {
        return (long) source << 48 | (long) tag << 24 | length;
    }

    @Test
    void ranksOnOtherHostsAreReachedByTcpInTheSameJob() {
        List<TransportProvider> both = List.of(new WithinHosts(), new TcpTransportProvider());
        Wire.SHM.world().run(List.of("a", "b", "a", "b", "c"), both, comm -> {
            new Model(comm, Mode.BLOCKING, 3, false).checkAll();
            new Model(comm, Mode.ASYNC, 20_000, true).checkAll();
        });
    }

    /** Shared memory that ends at a simulated host's edge. */
    private static final class WithinHosts implements TransportProvider {
        @Override
        public String name() {
            return "shm";
        }

        @Override
        public Transport open(Endpoint endpoint) throws IOException {
            Transport shm = new ShmTransportProvider().open(endpoint);
            return (Transport) Proxy.newProxyInstance(
                    Transport.class.getClassLoader(),
                    new Class<?>[] {Transport.class},
                    (proxy, method, args) -> method.getName().equals("reaches")
                            ? ((Contact) args[0]).host().equals(endpoint.host())
                            : method.invoke(shm, args));
        }
    }

    @Test
    void anInterruptedThreadCanStillMapAPeer() {
        Wire.SHM.world().run(2, comm -> {
            Thread.currentThread().interrupt();
            assertThat(comm.allreduce(1, Op.SUM)).isEqualTo(2);
            assertThat(Thread.interrupted()).isTrue();
        });
    }
}
