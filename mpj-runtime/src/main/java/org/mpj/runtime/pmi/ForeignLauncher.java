package org.mpj.runtime.pmi;

import static java.util.Objects.requireNonNull;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.mpj.MpjException;

/** Reads from the environment whether another launcher has started this JVM as one of several ranks. */
public final class ForeignLauncher {
    private static final String DESCRIPTOR = "PMI_FD";
    private static final String PORT = "PMI_PORT";

    /** The variables that show several ranks, and the value from which each does. A batch script has none of them. */
    private static final List<Map.Entry<String, Integer>> SIGNS = List.of(
            Map.entry("OMPI_COMM_WORLD_SIZE", 2),
            Map.entry("SLURM_STEP_NUM_TASKS", 2),
            Map.entry("PMI_SIZE", 2),
            Map.entry("MV2_COMM_WORLD_SIZE", 2),
            Map.entry("PALS_LOCAL_SIZE", 2),
            Map.entry("PALS_RANKID", 1),
            Map.entry("PMIX_RANK", 1));

    /** Whether this JVM has used its one line to the launcher. */
    private static final AtomicBoolean CALLED = new AtomicBoolean();

    private ForeignLauncher() {}

    /**
     * This JVM as a rank, or empty if it is on its own.
     *
     * @throws MpjException if there are other ranks, and no way to meet them
     */
    public static Optional<PmiRank> join(Map<String, String> environment) {
        String variable = environment.containsKey(DESCRIPTOR) ? DESCRIPTOR : PORT;
        String value = environment.get(variable);
        if (value == null) {
            refuseIfOneOfSeveral(environment);
            return Optional.empty();
        }
        CALLED.set(true);
        String problem = "cannot meet the other ranks through " + variable + "=" + value + ": ";
        try {
            return Optional.of(PmiRank.join(connect(environment), LocalTasks.find(environment)));
        } catch (InaccessibleObjectException e) {
            throw new MpjException(
                    problem + "start the program with mpjava, or give java --add-opens=java.base/java.io=ALL-UNNAMED",
                    e);
        } catch (IOException | ReflectiveOperationException | IllegalArgumentException e) {
            throw new MpjException(problem + e.getMessage(), e);
        }
    }

    /**
     * For a JVM that is ending: if it has not joined, lets the other ranks know. One that a script has started
     * does so only if it has failed, since the script's next program may join. Only an inherited socket then proves that a
     * rank has not started it.
     */
    public static void reportIfAbsent(Map<String, String> environment, boolean failed) {
        try {
            if ((environment.containsKey(DESCRIPTOR) || environment.containsKey(PORT))
                    && !CALLED.getAndSet(true)
                    && LocalTasks.find(environment)
                            .filter(tasks -> tasks.includeThisJvm() || (failed && environment.containsKey(DESCRIPTOR)))
                            .isPresent()) {
                PmiRank.reportAbsent(connect(environment));
            }
        } catch (IOException | ReflectiveOperationException | IllegalArgumentException e) {
            // Then nobody waits for this process.
        }
    }

    private static void refuseIfOneOfSeveral(Map<String, String> environment) {
        for (Map.Entry<String, Integer> sign : SIGNS) {
            String value = environment.getOrDefault(sign.getKey(), "");
            if (value.matches("\\d{1,9}") && Integer.parseInt(value) >= sign.getValue()) {
                throw new MpjException(sign.getKey() + "=" + value
                        + " says that this JVM is one of several ranks, but its launcher offers no"
                        + " PMI-1 to meet them by; use mpjrun, or mpjava under srun --mpi=pmi2 or MPICH's mpiexec");
            }
        }
    }

    private static PmiClient connect(Map<String, String> environment) throws IOException, ReflectiveOperationException {
        String number = environment.get(DESCRIPTOR);
        return number != null ? inherit(number, environment) : dial(requireNonNull(environment.get(PORT)), environment);
    }

    private static PmiClient dial(String address, Map<String, String> environment) throws IOException {
        int colon = address.lastIndexOf(':');
        Socket socket = new Socket(java.net.Proxy.NO_PROXY);
        socket.connect(
                new InetSocketAddress(
                        address.substring(0, Math.max(0, colon)), Integer.parseInt(address.substring(colon + 1))),
                30_000);
        socket.setTcpNoDelay(true);
        return new PmiClient(socket.getInputStream(), socket.getOutputStream(), environment, true);
    }

    /** A program that a rank starts inherits the variable but not the socket, and the number then means another file. */
    private static PmiClient inherit(String number, Map<String, String> environment)
            throws IOException, ReflectiveOperationException {
        Path descriptors = Path.of("/proc/self/fd");
        Path link = descriptors.resolve(Integer.toString(Integer.parseInt(number)));
        if (Files.isDirectory(descriptors)
                && !(Files.isSymbolicLink(link)
                        && Files.readSymbolicLink(link).toString().startsWith("socket:"))) {
            throw new IOException("this process has no such socket");
        }
        Constructor<FileDescriptor> constructor = FileDescriptor.class.getDeclaredConstructor(int.class);
        constructor.setAccessible(true);
        FileDescriptor socket = constructor.newInstance(Integer.parseInt(number));
        return new PmiClient(new FileInputStream(socket), new FileOutputStream(socket), environment, false);
    }
}
