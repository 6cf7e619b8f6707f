package org.mpj.internal.supervision;

import java.util.List;
import java.util.UUID;

/** What a rank tells its {@link Supervisor}. */
public sealed interface ToSupervisor {
    /**
     * A death is not to end the job from now on. Answered by a {@link FromSupervisor.Reply}.
     *
     * @param essentialRole what the sender is, if the job cannot go on without it; else empty
     */
    record Tolerate(String essentialRole) implements ToSupervisor {}

    /** Are these all ranks of this job? Answered by a {@link FromSupervisor.Reply}. */
    record AreSupervised(List<UUID> processes) implements ToSupervisor {}

    /** Answered by a {@link FromSupervisor.Reply}, which comes after all that the supervisor has sent so far. */
    record Ping() implements ToSupervisor {}

    /** Answered by a {@link FromSupervisor.Revoked} to each member. */
    record Revoke(List<MemberContext> members, String reason) implements ToSupervisor {}

    /**
     * Answered by a {@link FromSupervisor.Decided} to each member that has voted.
     *
     * @param members empty for all live ranks of the sender's world, so that the commonest vote does not grow with the job
     */
    record SubmitVote(AgreementId id, List<UUID> members, Vote vote) implements ToSupervisor {}

    /** The sender has lost its link to a process, and has not heard of that one's death. */
    record Unreachable(UUID process, String why) implements ToSupervisor {}

    /** Comes before the sender joins. Once its world has met, a dead rank is to be replaced, and all are to join again. */
    record EnableRestarts() implements ToSupervisor {}

    /** The sender's world has saved a checkpoint that differs from its last. */
    record Checkpointed() implements ToSupervisor {}

    /** The sender's world has done its work, so a dead rank is no longer replaced. Answered by a {@link FromSupervisor.Reply}. */
    record DisableRestarts() implements ToSupervisor {}
}
