package org.mpj.shm;

import java.io.File;
import java.nio.file.Path;
import java.util.UUID;
import java.util.regex.Pattern;

/** The directory in which each {@link SharedFile} is made. */
public final class ShmDirectory {
    /** Names the directory. */
    public static final String PROPERTY = "mpj.shm.directory";

    /** The directory unless {@link #PROPERTY} is set. */
    public static final String DEFAULT = "/dev/shm";

    private static final String PREFIX = "mpj-";
    private static final Pattern NAME = Pattern.compile(PREFIX + "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    private ShmDirectory() {}

    static String fileName(UUID owner) {
        return PREFIX + owner;
    }

    /**
     * Removes the ranks' empty files. A rank leaves one if it is killed between making its file and deleting it. A live rank loses
     * nothing by this, since it is about to delete its file itself. Other users' files, which cannot be removed, stay.
     */
    public static void removeLeftovers(Path directory) {
        File[] files = directory.toFile().listFiles();
        if (files == null) {
            return;
        }
        for (File file : files) {
            if (NAME.matcher(file.getName()).matches() && file.isFile() && file.length() == 0) {
                file.delete();
            }
        }
    }
}
