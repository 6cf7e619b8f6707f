package com.example.app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.mpj.Communicator;
import org.mpj.testing.MpjTest;

class MainTest {
    @MpjTest(
            ranks = {1, 4},
            transport = {"memory", "tcp", "unix"})
    void sumsTheRanks(Communicator world) {
        assertEquals(50_000L * world.size() * (world.size() - 1), Main.sum(world));
    }
}
