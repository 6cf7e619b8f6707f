package com.example.app;

import org.mpj.Launch;
import org.mpj.Mpj;

/** Starts {@link Main} as four ranks, without {@code mpjrun}. */
public final class Driver {
    private Driver() {}

    public static void main(String[] args) {
        int exitCode = Mpj.launch(Launch.of(Main.class).ranks(4));
        if (exitCode != 0) {
            throw new IllegalStateException("the job failed with exit code " + exitCode);
        }
    }
}
