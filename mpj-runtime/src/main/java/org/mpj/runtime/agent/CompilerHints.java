package org.mpj.runtime.agent;

import java.util.ArrayList;
import java.util.List;

/**
 * Tells a rank's JIT compiler to compile the library in pieces. Left alone, it inlines a message's whole way into each caller, and starts
 * over whenever the program first takes another branch of it. That work competes with the ranks for their cores.
 */
final class CompilerHints {
    /** Each is reached once or twice for a message, so the call costs little. */
    static final List<String> SEAMS = List.of(
            "org.mpj.internal.coll.Run::advance",
            "org.mpj.internal.coll.Team::run",
            "org.mpj.internal.coll.Transfer::start",
            "org.mpj.internal.engine.Inbound::frame",
            "org.mpj.internal.engine.Outbound::fill",
            "org.mpj.internal.engine.Outbound::pump",
            "org.mpj.internal.engine.Outbound::trySend",
            "org.mpj.internal.engine.Progress::await",
            "org.mpj.internal.engine.Progress::awaitLonger",
            "org.mpj.internal.engine.Progress::idle",
            "org.mpj.internal.engine.Receive::put",
            "org.mpj.internal.engine.Receive::start",
            "org.mpj.internal.engine.Send::start",
            "org.mpj.internal.engine.WorkLoop::poll",
            "org.mpj.internal.engine.WorkLoop::settleSome",
            "org.mpj.internal.datatype.Contiguous::read",
            "org.mpj.internal.datatype.Contiguous::write",
            "org.mpj.shm.RingWriter::claim");

    private CompilerHints() {}

    static List<String> options() {
        List<String> options = new ArrayList<>(List.of("-XX:CompileCommand=quiet"));
        for (String seam : SEAMS) {
            options.add("-XX:CompileCommand=dontinline," + seam);
        }
        return options;
    }
}
