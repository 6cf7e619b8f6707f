package org.mpj.runtime;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A remote shell that stays on this machine. The launcher knows only the host names in a file, so it asks no name service. */
record FakeSsh(Path folder) {
    /** As a real one, it runs its last argument in a shell, in another folder and with none of the caller's variables. */
    static final String LOG_IN = "cd / && exec /usr/bin/env -i PATH= /bin/sh -c \"$2\"";

    /** A launcher whose remote shell runs this script, with the host in {@code $1}. */
    ProcessBuilder command(String script, String... args) throws IOException {
        Path ssh = Files.writeString(folder.resolve("fake ssh"), "echo \"$1\" >>\"$0.log\"\n" + script + "\n");
        Path names = Files.writeString(folder.resolve("names"), "127.0.1.1 alias\n");
        List<String> all = new ArrayList<>(List.of(
                "--ssh", "/bin/sh '" + ssh + "'", "--interface", "127.0.0.0/8", "-cp", Run.TEST_CLASSES.toString()));
        all.addAll(List.of(args));
        ProcessBuilder command = Run.command(all.toArray(String[]::new));
        command.command().add(1, "-Djdk.net.hosts.file=" + names);
        return command;
    }

    /** The hosts that it has logged in to. */
    List<String> logins() throws IOException {
        Path log = folder.resolve("fake ssh.log");
        return Files.exists(log) ? Files.readAllLines(log) : List.of();
    }
}
