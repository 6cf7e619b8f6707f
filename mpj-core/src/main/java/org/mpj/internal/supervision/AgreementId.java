package org.mpj.internal.supervision;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Identifies one agreement.
 *
 * @param comm the first member's end of the communicator
 * @param number how many calls of this name the members have made on it before
 */
public record AgreementId(MemberContext comm, String call, long number) {
    // A record's generated equals and hashCode take 50 ms to link, which would delay every task pool.

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AgreementId id && id.fields().equals(fields());
    }

    @Override
    public int hashCode() {
        return fields().hashCode();
    }

    private List<?> fields() {
        return List.of(comm.process(), comm.context(), call, number);
    }
}
