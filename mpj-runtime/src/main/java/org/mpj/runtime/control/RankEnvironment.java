package org.mpj.runtime.control;

import java.net.InetSocketAddress;
import java.util.Map;
import org.mpj.spi.Secret;

/**
 * What a new rank needs to call its agent. It travels in the rank's environment, which other users cannot read, unlike a
 * command line.
 *
 * @param process its number among all processes of the job
 * @param rank its rank in its own world
 */
public record RankEnvironment(int process, int rank, InetSocketAddress agent, Secret secret) {
    private static final String PROCESS = "MPJ_PROCESS";
    private static final String RANK = "MPJ_RANK";
    private static final String ADDRESS = "MPJ_AGENT_ADDRESS";
    private static final String PORT = "MPJ_AGENT_PORT";
    private static final String SECRET = "MPJ_SECRET";

    /** Reads the variables that this JVM was started with. */
    public static RankEnvironment fromEnvironment() {
        return new RankEnvironment(
                Integer.parseInt(variable(PROCESS)),
                Integer.parseInt(variable(RANK)),
                new InetSocketAddress(variable(ADDRESS), Integer.parseInt(variable(PORT))),
                Secret.parse(variable(SECRET)));
    }

    /** The variables that {@link #fromEnvironment} reads. */
    public Map<String, String> toEnvironment() {
        return Map.of(
                PROCESS, Integer.toString(process),
                RANK, Integer.toString(rank),
                ADDRESS, agent.getAddress().getHostAddress(),
                PORT, Integer.toString(agent.getPort()),
                SECRET, secret.reveal());
    }

    private static String variable(String name) {
        String value = System.getenv(name);
        if (value == null) {
            throw new IllegalStateException(name + " is not set: only mpjrun can start a rank");
        }
        return value;
    }
}
