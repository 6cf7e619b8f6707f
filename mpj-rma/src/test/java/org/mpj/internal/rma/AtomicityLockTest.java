package org.mpj.internal.rma;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Two processes, as two locks on one header. */
class AtomicityLockTest {
    private final ByteBuffer header = ByteBuffer.allocateDirect(AtomicityLock.bytes(2));
    private final AtomicBoolean otherIsAlive = new AtomicBoolean(true);
    private final CountDownLatch asked = new CountDownLatch(2);
    private final AtomicityLock other = new AtomicityLock(header, 2, 0, process -> true);
    private final AtomicityLock own = new AtomicityLock(header, 2, 1, process -> {
        asked.countDown();
        return otherIsAlive.get();
    });

    /** Checks that a call still waits after it has asked twice whether the other lives, and that an event ends that wait. */
    private void assertWaitsUntil(Runnable call, Runnable event) throws Exception {
        FutureTask<Void> task = new FutureTask<>(call, null);
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        asked.await();
        assertThat(task.isDone()).isFalse();
        event.run();
        task.get();
    }

    @Test
    void instructionsDoNotExcludeEachOther() {
        other.beginInstruction();
        own.beginInstruction();
        assertThat(asked.getCount()).isEqualTo(2);
    }

    @Test
    void theLockWaitsForAHolder() throws Exception {
        other.lock();
        assertWaitsUntil(own::lock, other::unlock);
    }

    @Test
    void theLockWaitsForAnInstruction() throws Exception {
        other.beginInstruction();
        assertWaitsUntil(own::lock, other::endInstruction);
    }

    @Test
    void anInstructionWaitsForAHolder() throws Exception {
        other.lock();
        assertWaitsUntil(own::beginInstruction, other::unlock);
    }

    @Test
    void aDeadHolderIsCleared() throws Exception {
        other.lock();
        assertWaitsUntil(own::beginInstruction, () -> otherIsAlive.set(false));
        own.endInstruction();
        assertLeavesNoTrace();
    }

    @Test
    void soAreTheInstructionsOfADeadProcess() throws Exception {
        other.beginInstruction();
        other.beginInstruction();
        assertWaitsUntil(own::lock, () -> otherIsAlive.set(false));
        own.unlock();
        assertLeavesNoTrace();
    }

    private void assertLeavesNoTrace() {
        assertThat(header).isEqualTo(ByteBuffer.allocate(header.capacity()));
    }
}
