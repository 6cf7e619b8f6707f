package com.example.app;

import org.mpj.Launch;
import org.mpj.Mpj;

/** Spawns a rank that exits with code 7 once it has left the job. */
public final class FailingChild {
    private FailingChild() {}

    public static void main(String[] args) {
        if (args.length == 0) {
            Mpj.run(world ->
                    world.spawn(Launch.of(FailingChild.class).args("child"), 0).close());
        } else {
            Mpj.run(world -> world.job().parent().orElseThrow().close());
            System.exit(7);
        }
    }
}
