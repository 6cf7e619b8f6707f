package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Job;
import org.mpj.Mpj;
import org.mpj.SendMode;

/** Messages arrive within a small heap and after their sender's end, and waiting for that hides no failure. */
class DeliveryTest {
    private static void produce(Communicator world, int dest, int count, int length) {
        long[] message = new long[length];
        for (int i = 0; i < count; i++) {
            message[length - 1] = i;
            world.send(Buf.of(message), dest, 0, SendMode.BUFFERED);
        }
    }

    private static void consume(Communicator world, int source, int count, int length) {
        long[] message = new long[length];
        for (int i = 0; i < count; i++) {
            world.recv(Buf.of(message), source, 0);
            if (message[length - 1] != i) {
                throw new AssertionError("message " + i + " is number " + message[length - 1]);
            }
        }
    }

    /** The arguments are the count, the length, rank 0's delay in seconds, and how the senders end. */
    static final class Producers {
        public static void main(String[] args) throws InterruptedException {
            int count = Integer.parseInt(args[0]);
            int length = Integer.parseInt(args[1]);
            Job job = Mpj.init();
            Communicator world = job.world();
            if (world.rank() > 0) {
                produce(world, 0, count, length);
            } else {
                Thread.sleep(1000 * Long.parseLong(args[2]));
                for (int source = 1; source < world.size(); source++) {
                    consume(world, source, count, length);
                }
                System.out.println("ok");
            }
            switch (args[3]) {
                case "close" -> job.close();
                case "exit" -> System.exit(0);
                default -> {}
            }
        }
    }

    @Test
    void aBufferedSenderIsSlowedToItsReceiver() throws Exception {
        assertThat(Run.finish(2, Producers.class, "-Xmx32m", "1000000", "1", "0", "close")
                        .succeeds())
                .containsExactly("ok");
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"2, 1000, 100000, close", "4, 300000, 1, return", "2, 10, 100000, return", "2, 30, 100000, exit"})
    void everyBufferedMessageReachesALateReceiver(int ranks, String count, String length, String end) throws Exception {
        Run run = Run.finish(ranks, Producers.class, "-Xmx96m", count, length, "4", end);
        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out()).isEqualToIgnoringNewLines("ok");
    }

    /** Each rank buffers half its heap before it receives anything. */
    static final class HeadToHead {
        public static void main(String[] args) {
            Mpj.run(world -> {
                produce(world, 1 - world.rank(), 400, 10_000);
                consume(world, 1 - world.rank(), 400, 10_000);
            });
        }
    }

    @Test
    @Tag("slow")
    void aProgramThatReliesOnBufferingStillFinishes() throws Exception {
        assertThat(Run.finish(2, HeadToHead.class, "-Xmx64m").succeeds()).isEmpty();
    }

    /** Rank 0 fails with a message pending that nobody will receive, while the others wait for each other too. */
    static final class FailsWhileSending {
        public static void main(String[] args) {
            try (Job job = Mpj.init()) {
                Communicator world = job.world();
                if (world.rank() > 0) {
                    world.recv(Buf.of(new int[1]), Comm.ANY_SOURCE, 0);
                    return;
                }
                world.isend(Buf.of(new double[1_000_000]), 1, 1);
                world.isend(Buf.of(new int[0]), 2, 1, SendMode.SYNCHRONOUS);
                if (args[0].equals("exit")) {
                    System.exit(3);
                }
                throw new IllegalStateException("the input is bad");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "throw, 1, rank 0 threw java.lang.IllegalStateException: the input is bad",
        "exit, 3, rank 0 exited with code 3"
    })
    void aPendingSendHoldsBackNoFailure(String how, int exitCode, String shown) throws Exception {
        Run run = Run.finish(3, FailsWhileSending.class, how);
        assertThat(run.exitCode()).isEqualTo(exitCode);
        assertThat(run.err()).startsWith("mpjrun: " + shown);
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"throw, 1, the input is bad", "exit, 3, rank 0 exited with code 3"})
    void norDoesOneThatItsReceiverHasNoRoomFor(String how, int exitCode, String shown) throws Exception {
        Run run = Run.finish(3, FailsWhileSending.class, "-Xmx32m", how);
        assertThat(run.exitCode()).isEqualTo(exitCode);
        assertThat(run.err()).contains("mpjrun: deadlock", shown);
    }

    /** Rank 1 ends without the broadcast that rank 0 has made. */
    static final class MissesACall {
        public static void main(String[] args) {
            Job job = Mpj.init();
            Communicator world = job.world();
            if (world.rank() == 0) {
                world.bcast(7, 0);
                world.send(Buf.of(new int[0]), 1, 0);
                return;
            }
            world.recv(Buf.of(new int[0]), 0, 0);
            job.close();
            System.exit(Integer.parseInt(args[0]));
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 1, but this rank never made that call", "3, 3, rank 1 exited with code 3"})
    void aMissedCallFailsTheJobButHidesNoOtherFailure(String own, int exitCode, String shown) throws Exception {
        Run run = Run.finish(2, MissesACall.class, own);
        assertThat(run.exitCode()).isEqualTo(exitCode);
        assertThat(run.err()).contains(shown);
    }

    /** The ranks disagree in their last collective, and leave the job open. */
    static final class DisagreesLast {
        public static void main(String[] args) {
            Communicator world = Mpj.init().world();
            if (args[0].equals("roots")) {
                world.bcast(7, world.rank());
            } else {
                world.alltoallv(
                        Buf.of(new int[0]).blocks(0, 0), Buf.of(new int[1]).blocks(world.rank(), 0));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "roots, 'bcast(1 int, root 0)', 'bcast(1 int, root 1)'",
        "counts, 'incoming blocks of [0, 0]', 'incoming blocks of [4, 0]'"
    })
    void aDisagreementInTheLastCallFailsTheJob(String kind, String one, String other) throws Exception {
        Run run = Run.finish(2, DisagreesLast.class, kind);
        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains(one, other);
    }

    /** The heap has no room for a copy of a buffer. */
    static final class SeparateBuffers {
        public static void main(String[] args) {
            Mpj.run(world -> {
                ByteBuffer both = ByteBuffer.allocateDirect(64 << 20);
                ByteBuffer in =
                        args[0].equals("halves") ? both.slice(32 << 20, 32 << 20) : ByteBuffer.allocateDirect(32 << 20);
                both.put(world.rank() == 0 ? 16 << 20 : 0, (byte) 7);
                world.alltoall(Buf.of(both.slice(0, 32 << 20).asIntBuffer()), Buf.of(in.asIntBuffer()));
                System.out.println(Arrays.asList(in.get(0), in.get(16 << 20)));
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"halves", "apart"})
    void directBuffersThatShareNoByteAreNotCopied(String kind) throws Exception {
        assertThat(Run.finish(2, SeparateBuffers.class, "-Xmx24m", "-XX:MaxDirectMemorySize=128m", kind)
                        .succeeds())
                .containsExactlyInAnyOrder("[0, 7]", "[7, 0]");
    }
}
