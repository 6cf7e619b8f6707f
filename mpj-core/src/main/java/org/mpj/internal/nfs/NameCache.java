package org.mpj.internal.nfs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What an NFS client remembers of names. It trusts that for up to a minute, but checks it when the folder is opened. See "Directory entry
 * caching" in nfs(5).
 */
public final class NameCache {
    /** Linux follows no more symbolic links in one path. */
    public static final int MOST_LINKS = 40;

    private NameCache() {}

    /**
     * Makes this host forget what it knew of a path's names, which another host may have created, deleted or renamed.
     */
    public static void refresh(Path path) throws IOException {
        refresh(path.toAbsolutePath(), MOST_LINKS);
    }

    @SuppressWarnings("StreamResourceLeak") // closed at once
    private static void refresh(Path path, int linksLeft) throws IOException {
        Path folder = path.getParent();
        if (folder == null) {
            return;
        }
        refresh(folder, linksLeft);
        try {
            Files.newDirectoryStream(folder).close();
        } catch (IOException e) {
            // A folder need not be readable. If it is missing, opening the file says so.
        }
        if (linksLeft > 0 && Files.isSymbolicLink(path)) {
            refresh(folder.resolve(Files.readSymbolicLink(path)), linksLeft - 1);
        }
    }
}
