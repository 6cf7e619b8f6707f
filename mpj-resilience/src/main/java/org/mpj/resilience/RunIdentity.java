package org.mpj.resilience;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What makes a run the one that has saved a checkpoint, as one rank sees it.
 *
 * @param earlierJobs how many jobs the program has run before this one
 * @param command the main class, and then the arguments
 */
record RunIdentity(int ranks, int earlierJobs, List<String> command) {
    /** How the run that has saved a checkpoint differs from this one, if it does. */
    Optional<String> difference(RunIdentity saved) {
        List<String> differences = new ArrayList<>();
        if (!saved.command.get(0).equals(command.get(0))) {
            differences.add("its main class is " + saved.command.get(0) + ", but this run's is " + command.get(0));
        }
        if (!saved.arguments().equals(arguments())) {
            differences.add(
                    "its arguments are " + quote(saved.arguments()) + ", but this run's are " + quote(arguments()));
        }
        if (saved.ranks != ranks) {
            differences.add("its number of ranks is " + saved.ranks + ", but this run's is " + ranks);
        }
        if (saved.earlierJobs != earlierJobs) {
            differences.add("it is of the program's job number " + (saved.earlierJobs + 1) + ", but this is number "
                    + (earlierJobs + 1) + ", and each call of Resilient.run needs a directory of its own");
        }
        return differences.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", differences));
    }

    private List<String> arguments() {
        return command.subList(1, command.size());
    }

    private static String quote(List<String> words) {
        return words.stream().map(word -> '"' + word + '"').toList().toString();
    }
}
