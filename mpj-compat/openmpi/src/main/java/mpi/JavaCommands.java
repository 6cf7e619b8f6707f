package mpi;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.InterCommunicator;
import org.mpj.Launch;

/** Reads the commands of a spawn. They must be {@code java}; its ranks get the parent's class path. */
final class JavaCommands {
    private static final Set<String> CLASS_PATH = Set.of("-cp", "-classpath", "--class-path");

    private JavaCommands() {}

    /** Only the root can read the commands, and all ranks fail if it cannot. */
    static InterCommunicator spawn(Communicator comm, int root, Supplier<Launch> commands) {
        Launch launch = null;
        String problem = "";
        try {
            launch = comm.rank() == root ? commands.get() : null;
        } catch (RuntimeException e) {
            problem = e.toString();
        }
        problem = comm.objects(Codec.utf8()).bcast(problem, root);
        if (!problem.isEmpty()) {
            throw new IllegalArgumentException("cannot spawn: " + problem);
        }
        return comm.spawn(launch, root);
    }

    static Launch launch(String[] commands, String[][] arguments, int[] ranks, Info[] hints) {
        String programs = "-Dorg.mpj.programs="
                + IntStream.of(ranks)
                        .limit(commands.length)
                        .mapToObj(Integer::toString)
                        .collect(Collectors.joining(","));
        return IntStream.range(0, commands.length)
                .mapToObj(i -> launch(
                                commands[i],
                                List.of(arguments[i]),
                                programs,
                                Info.copy(hints[i]).entries())
                        .ranks(ranks[i]))
                .reduce(Launch::and)
                .orElseThrow();
    }

    private static Launch launch(String command, List<String> words, String programs, Map<String, String> hints) {
        List<String> options = new ArrayList<>(List.of(programs));
        int main = 0;
        for (;
                main < words.size()
                        && words.get(main).startsWith("-")
                        && !words.get(main).equals("-jar");
                main++) {
            if (CLASS_PATH.contains(words.get(main))) {
                main++;
            } else {
                options.add(words.get(main));
            }
        }
        if (!command.matches("(.*[/\\\\])?java(\\.exe)?")
                || main >= words.size()
                || words.get(main).equals("-jar")) {
            throw new IllegalArgumentException(
                    "the command must be java with a main class, not " + command + " " + words);
        }
        Launch launch = Launch.of(words.get(main))
                .args(words.subList(main + 1, words.size()).toArray(String[]::new))
                .jvmOptions(options.toArray(String[]::new));
        String hosts = hints.get("host");
        String directory = hints.get("wdir");
        launch = hosts == null ? launch : launch.hosts(hosts.split(",", -1));
        return directory == null ? launch : launch.directory(Path.of(directory));
    }
}
