package org.mpj.internal.supervision;

import java.util.List;
import java.util.UUID;

/** What a {@link Supervisor} tells a rank. Each rank gets these in the order in which they were sent. */
public sealed interface FromSupervisor {
    /** Answers the rank's oldest open request. */
    record Reply(boolean yes) implements FromSupervisor {}

    /** These processes are dead, or count as dead from now on. */
    record Died(List<UUID> processes, String what) implements FromSupervisor {}

    /** A rank of the receiver's world has died, so all are to join again. It is the last that the receiver hears before that. */
    record Restart(String what) implements FromSupervisor {}

    /** A communicator has been revoked. {@code context} is the id of the receiver's end of it. */
    record Revoked(long context, String reason) implements FromSupervisor {}

    /** The votes of the members that are still in the job, in rank order. */
    record Decided(AgreementId id, List<Vote> votes) implements FromSupervisor {}
}
