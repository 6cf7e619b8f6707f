package org.mpj.internal.comm;

import java.util.List;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.report.ReportLine;

/** What a module above the core keeps for one rank. See {@link RankState#feature}. */
public interface Feature {
    /**
     * Finishes what other ranks depend on, while this rank can still communicate. Called without the lock.
     *
     * @param urgently whether the rank may be leaving because it has failed
     */
    void beforeLeaving(boolean urgently);

    /** Frees what it holds, once this rank has left or has been stopped. It may be called again. Called without the lock. */
    void release();

    /** Hears that a communicator has been revoked, perhaps not for the first time. Called under the lock. */
    void revoked(CommState comm, Fault why);

    /** For a deadlock report: what the rank holds that others may wait for. Called under the lock. */
    List<ReportLine> describeHeld();
}
