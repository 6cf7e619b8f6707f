package com.example.app;

import java.util.Arrays;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.InterCommunicator;
import org.mpj.Launch;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.topology.Cartesian;

/** Uses each part of the library once. With an argument, it also spawns a rank like its own. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Mpj.run(world -> {
            if (world.job().parent().isPresent()) {
                report(world.job().parent().orElseThrow().merge(true));
            } else if (args.length > 0) {
                try (InterCommunicator child = world.spawn(Launch.of(Main.class), 0)) {
                    report(child.merge(false));
                }
            } else {
                report(world);
            }
        });
    }

    private static void report(Communicator comm) {
        long sum = sum(comm);
        if (comm.allreduce(Main.class.getModule().isNamed(), Op.LAND) && comm.rank() == 0) {
            System.out.print("modules: ");
        }
        if (comm.rank() == 0) {
            System.out.println(sum);
        }
    }

    /** 100,000 times the sum of the ranks, by way of messages too long for one frame. */
    static long sum(Communicator comm) {
        try (Cartesian line = Cartesian.over(comm).create()) {
            long[] values = new long[100_000];
            Arrays.fill(values, comm.rank());
            line.comm().allreduce(Buf.of(values), Op.SUM);
            return Arrays.stream(values).sum();
        }
    }
}
