package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Mpj;
import org.mpj.Request;

/** Waits whose outcome depends on the other threads of a JVM, and so need ranks that are JVMs. */
class WaitingTest {
    private static final Buf<byte[]> NOTHING = Buf.of(new byte[0]);

    static final class LeftAlone {
        public static void main(String[] args) {
            Mpj.run(world -> {
                if (world.rank() == 0) {
                    world.recv(NOTHING, Comm.ANY_SOURCE, 0);
                }
            });
        }
    }

    @Test
    void aJvmsOnlyThreadCannotWaitForAnySourceWhenAllOthersHaveLeft() throws Exception {
        try (Run run = Run.finish(3, LeftAlone.class)) {
            assertThat(run.exitCode()).isNotZero();
            assertThat(run.err())
                    .contains("recv(source ANY_SOURCE, tag 0)", "every other rank of the communicator has left");
        }
    }

    /** One virtual thread waits for a message that another has yet to send. They share one carrier. */
    static final class Virtual {
        public static void main(String[] args) {
            Mpj.run(world -> {
                ExecutorService threads = (ExecutorService) Executors.class
                        .getMethod("newVirtualThreadPerTaskExecutor")
                        .invoke(null);
                CountDownLatch waiting = new CountDownLatch(1);
                Future<?> sent = threads.submit(() -> {
                    waiting.await();
                    Thread.sleep(1); // the scheduler has another queue for threads that a timer wakes

                    world.send(NOTHING, 0, 0);
                    return null;
                });
                threads.submit(() -> {
                            waiting.countDown();
                            await(world, args[0]);
                        })
                        .get();
                sent.get();
                System.out.println("done");
            });
        }

        private static void await(Comm world, String how) {
            while (how.equals("iprobe") && world.iprobe(0, 0).isEmpty()) {
                Thread.onSpinWait();
            }
            Request request = world.irecv(NOTHING, 0, 0);
            while (how.equals("test") && !request.test()) {
                Thread.onSpinWait();
            }
            request.await();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"test", "iprobe", "await"})
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aVirtualThreadThatWaitsLetsTheOthersRun(String how) throws Exception {
        try (Run run = Run.finish(1, Virtual.class, "-Djdk.virtualThreadScheduler.parallelism=1", how)) {
            assertThat(run.succeeds()).containsExactly("done");
        }
    }
}
