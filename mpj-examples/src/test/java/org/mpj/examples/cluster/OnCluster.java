package org.mpj.examples.cluster;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test class a new {@link Cluster}, and checks that no test leaves a JVM behind. The classes run one at a time. */
@Tag("cluster")
@Timeout(200)
abstract class OnCluster {
    static Cluster cluster;

    @BeforeAll
    static void boot(@TempDir Path folder) throws Exception {
        cluster = new Cluster(folder);
    }

    @AfterEach
    void leavesNoOrphan() throws Exception {
        try {
            cluster.awaitNoJava();
        } finally {
            cluster.heal();
        }
    }

    @AfterAll
    static void halt() throws IOException {
        cluster.close();
    }
}
