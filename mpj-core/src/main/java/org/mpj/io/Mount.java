package org.mpj.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.mpj.internal.nfs.NameCache;

/**
 * The filesystem that a path lies on, as this process has it mounted. Each rank asks for itself: two ranks on one host may
 * use different mounts, and a rank on an NFS server uses its local disk.
 *
 * @param type as in {@code ext4} or {@code nfs4}
 */
record Mount(String type) {
    private static final Path MOUNT_TABLE = Path.of("/proc/self/mountinfo");

    private static final Set<String> LOCAL = Set.of(
            "apfs",
            "bcachefs",
            "btrfs",
            "devfs",
            "devtmpfs",
            "erofs",
            "exfat",
            "ext2",
            "ext3",
            "ext4",
            "f2fs",
            "fat32",
            "fuseblk",
            "hfs",
            "iso9660",
            "jfs",
            "msdos",
            "ntfs",
            "ntfs3",
            "overlay",
            "ramfs",
            "refs",
            "rootfs",
            "squashfs",
            "tmpfs",
            "ufs",
            "vfat",
            "xfs",
            "zfs");

    /** These keep their hosts' caches coherent by themselves. Lustre may also be mounted to refuse locks. */
    private static final Set<String> CLUSTER = Set.of("ceph", "gfs2", "gpfs", "lustre", "ocfs2");

    /** That of a file or, if this host sees none of the name, of the folder in which it would be created. */
    static Mount of(Path path) {
        try {
            return new Mount(typeOf(nearestExisting(path.toAbsolutePath(), NameCache.MOST_LINKS))
                    .toLowerCase(Locale.ROOT));
        } catch (IOException e) {
            return new Mount("unknown");
        }
    }

    private static Path nearestExisting(Path path, int linksLeft) throws IOException {
        Path folder = path.getParent();
        if (folder == null || Files.exists(path)) {
            return path;
        }
        return linksLeft > 0 && Files.isSymbolicLink(path)
                ? nearestExisting(folder.resolve(Files.readSymbolicLink(path)), linksLeft - 1)
                : nearestExisting(folder, linksLeft);
    }

    /**
     * Of several mounts on one folder, {@link Files#getFileStore} names the first, which the others hide. So Linux's table is
     * searched for the file's device. It lacks some, such as Btrfs's subvolumes.
     */
    private static String typeOf(Path path) throws IOException {
        if (path.getFileSystem().equals(MOUNT_TABLE.getFileSystem()) && Files.isReadable(MOUNT_TABLE)) {
            String device = majorAndMinor((Long) Files.getAttribute(path, "unix:dev"));
            for (String line : Files.readAllLines(MOUNT_TABLE, ISO_8859_1)) {
                List<String> fields = List.of(line.split(" ", -1));
                if (fields.get(2).equals(device)) {
                    return fields.get(fields.indexOf("-") + 1);
                }
            }
        }
        return Files.getFileStore(path).type();
    }

    /** See makedev(3). */
    private static String majorAndMinor(long device) {
        return ((device >>> 8) & 0xFFF) + ":" + ((device & 0xFF) | ((device >>> 12) & 0xFFF00));
    }

    /** Whether every process sees every other's write at once, with no locks. An unknown type is taken to be like NFS. */
    boolean isCoherent() {
        return LOCAL.contains(type) || CLUSTER.contains(type);
    }

    /** Whether a file has the same inode number on every host. FUSE and SMB clients may number files for themselves. */
    boolean hasStableInodeNumbers() {
        return isCoherent() || type.startsWith("nfs");
    }
}
