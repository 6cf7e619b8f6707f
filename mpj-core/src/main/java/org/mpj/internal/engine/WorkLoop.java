package org.mpj.internal.engine;

import java.util.ArrayDeque;

/** The work that whoever holds the progress lock does: reading frames, running what they set off, and writing. An exception from any of it breaks the engine down; for an Error, see {@link Progress#fatalError}. */
final class WorkLoop {
    private final Engine engine;

    /** Work that a frame has made possible, and that must wait until the transport's callback has returned. */
    private final ArrayDeque<Runnable> deferred = new ArrayDeque<>();

    private final ArrayDeque<Outbound> toPump = new ArrayDeque<>();
    private final ArrayDeque<Outbound> held = new ArrayDeque<>();
    private long work;

    WorkLoop(Engine engine) {
        this.engine = engine;
    }

    void defer(Runnable task) {
        deferred.add(task);
    }

    boolean hasDeferredWork() {
        return !deferred.isEmpty();
    }

    void schedule(Outbound outbound) {
        if (!outbound.scheduled) {
            outbound.scheduled = true;
            toPump.add(outbound);
        }
    }

    void scheduleForNextPoll(Outbound outbound) {
        if (!outbound.held) {
            outbound.held = true;
            held.add(outbound);
        }
    }

    /** Writes what there is room for now, and schedules the rest. Returns the number of frames. */
    int pump(Outbound outbound) {
        try {
            int frames = outbound.pump();
            if (outbound.hasWork()) {
                schedule(outbound);
            }
            return frames;
        } catch (RuntimeException e) {
            engine.breakDown(e);
            return 0;
        }
    }

    /** Grows whenever a poll or a sleep finds something to do. */
    long work() {
        return work;
    }

    int poll(boolean alsoSelect) {
        try {
            int done = (held.isEmpty() ? 0 : pumpHeld())
                    + engine.transports.poll(alsoSelect)
                    + (alsoSelect ? select() : 0)
                    + settle();
            work += done;
            return done;
        } catch (RuntimeException e) {
            engine.breakDown(e);
            return 1;
        }
    }

    private int select() {
        int ready = engine.progress.sleeper.selectNow();
        if (ready > 0) {
            engine.transports.warmUp();
        }
        return ready;
    }

    private int pumpHeld() {
        int frames = 0;
        for (Outbound outbound; (outbound = held.poll()) != null; ) {
            outbound.held = false;
            frames += pump(outbound);
        }
        return frames;
    }

    /** Runs deferred tasks, and writes what there is room for. */
    int settle() {
        return deferred.isEmpty() && toPump.isEmpty() ? 0 : settleSome();
    }

    private int settleSome() {
        int done = 0;
        try {
            do {
                for (Runnable task; (task = deferred.poll()) != null; done++) {
                    task.run();
                }
                for (int left = toPump.size(); left > 0; left--) {
                    Outbound outbound = toPump.remove();
                    outbound.scheduled = false;
                    done += pump(outbound);
                }
            } while (!deferred.isEmpty());
        } catch (RuntimeException e) {
            engine.breakDown(e);
        }
        return done;
    }

    /** Sleeps unless there is work, or somebody wants the lock. */
    void sleep(long nanos) {
        Sleeper sleeper = engine.progress.sleeper;
        try {
            sleeper.announce();
            if (!engine.progress.contended() && held.isEmpty() && settle() == 0 && engine.transports.readyToSleep()) {
                work += sleeper.sleep(nanos);
            } else {
                Idling.giveWay(); // the work may be a frame that a peer without a core has half written
            }
        } catch (RuntimeException e) {
            engine.breakDown(e);
        } finally {
            sleeper.retract();
        }
    }
}
