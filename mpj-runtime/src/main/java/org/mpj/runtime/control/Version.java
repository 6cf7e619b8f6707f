package org.mpj.runtime.control;

import java.util.Objects;

/** The library's version. All processes of a job must have the same. */
public final class Version {
    private Version() {}

    public static String current() {
        return Objects.requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "(not packaged)");
    }
}
