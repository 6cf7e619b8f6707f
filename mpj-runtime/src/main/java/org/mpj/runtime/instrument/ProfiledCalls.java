package org.mpj.runtime.instrument;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.profile.Site;

/** Which methods of the three APIs a profile shows: those that communicate, or that use a window or a file. */
final class ProfiledCalls {
    private static final Pattern OWNERS = Pattern.compile("org/mpj/(Comm|Communicator|InterCommunicator|Job|Message"
            + "|ObjectCommunicator|Collectives|(Object|Persistent)?Request|io/ParallelFile|rma/Window(\\$.*)?"
            + "|topology/(Topology|NeighborCollectives|(Cartesian|Graph)(\\$Builder)?)|resilience/(Checkpoint|TaskPool))"
            + "|mpi/((Intra|Inter|Cart|Graph)?[cC]omm|Request|Prequest|Message|File|Win|MPI)");

    /** The three APIs differ mostly in case, so one list serves them all. */
    private static final Pattern CALLS = Pattern.compile(
            "i?[bsr]?send(recv.*)?|i?m?recv(boolean|int|long|float|double)?|m?probe|start(all)?|a?wait.*|value"
                    + "|i?(neighbor)?(all)?(barrier|bcast|gather|scatter|toall|reduce|(ex)?scan)[vw]?|i?reduce_?scatter.*"
                    + "|exchange(halo)?|i?dup.*|clone|split.*|create(_?(group|cart|graph|intercomm)|distgraph.*)?|sub|merge"
                    + "|disconnect|close|free|finalize|buffer_detach|detachbuffer|lookup(name)?|(un)?publish(name)?"
                    + "|agree|shrink|revoke|isrevoked|failed|acknowledgefailures|toleratefailures"
                    + "|open|i?(read|write).*|sync|setsize|preallocate|setatomic.*|seekshared|setview|delete"
                    + "|allocate|over|dynamic|[ir]?(put|get|(get(and)?)?accumulate)|getandadd|fetchandop|compareand.*"
                    + "|fence|flush.*|(un)?lock.*|access|expose|post|complete|save|restore",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern POLLS =
            Pattern.compile("test(all|any|some)?(status)?|getstatus|im?probe", Pattern.CASE_INSENSITIVE);
    private static final Pattern CONNECTS = Pattern.compile("spawn.*|accept|connect");
    private static final Pattern LOADS_AND_STORES =
            Pattern.compile("(get|put)(Boolean|Byte|Char|Short|Int|Long|Float|Double)");

    /** These have the name of a call, but involve no other rank. */
    private static final Pattern LOCAL = Pattern.compile(
            "mpi/(Cart|Graph)comm\\.Get|org/mpj/topology/.*\\.over|.*Request\\.failed|.*/ParallelFile\\.setView");

    private ProfiledCalls() {}

    /** How a method's time is counted, or null if a profile does not show it. {@code owner} is as in a class file. */
    static Site.@Nullable Kind kindOf(String owner, String method) {
        if (!OWNERS.matcher(owner).matches()
                || LOCAL.matcher(owner + "." + method).matches()) {
            return null;
        } else if (owner.endsWith("/TaskPool")) {
            return method.equals("map") || method.equals("forEach") ? Site.Kind.POOL : null;
        } else if (POLLS.matcher(method).matches()) {
            return Site.Kind.POLL;
        } else if (CONNECTS.matcher(method).matches()) {
            return Site.Kind.CONNECT;
        } else if (LOADS_AND_STORES.matcher(method).matches()) {
            return Site.Kind.LOAD_OR_STORE;
        } else if (!CALLS.matcher(method).matches()) {
            return null;
        }
        return owner.endsWith("File") ? Site.Kind.FILE : Site.Kind.CALL;
    }
}
