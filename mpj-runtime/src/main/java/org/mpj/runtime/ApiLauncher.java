package org.mpj.runtime;

import java.io.IOException;
import java.util.List;
import org.mpj.internal.job.Membership;
import org.mpj.internal.job.SpawnCommand;
import org.mpj.runtime.launch.AppContext;
import org.mpj.runtime.launch.Coordinator;
import org.mpj.runtime.rank.Logging;
import org.mpj.runtime.rank.RankMain;

/** What {@link org.mpj.Mpj#launch} does: the work of {@link Mpjrun}, for commands in place of a command line. */
final class ApiLauncher {
    private ApiLauncher() {}

    static int launch(List<SpawnCommand> commands) {
        if (RankMain.rank().isPresent()) {
            throw new IllegalStateException(
                    "a rank cannot call Mpj.launch, since a main that launches itself would start"
                            + " JVMs without end; launch a class whose main calls Mpj.run, or use Communicator.spawn in a rank");
        }
        Logging.setPrefix("mpjrun");
        Coordinator coordinator;
        List<AppContext> parts;
        try {
            CallerJvm caller = new CallerJvm(commands);
            coordinator = caller.coordinator(Boolean.getBoolean(Membership.DETECT_DEADLOCKS));
            parts = coordinator.place(caller.program(), commands);
        } catch (IllegalArgumentException e) {
            System.err.println("mpjrun: " + e.getMessage());
            return Mpjrun.BAD_USAGE;
        } catch (IOException e) {
            System.err.println("mpjrun: cannot start the job: " + e.getMessage());
            return 1;
        }
        JobRunner runner = new JobRunner(coordinator, () -> {});
        try {
            return runner.run(parts, null);
        } finally {
            runner.endThreads();
            System.out.flush();
            System.err.flush();
        }
    }
}
