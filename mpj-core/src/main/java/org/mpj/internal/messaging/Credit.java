package org.mpj.internal.messaging;

/**
 * Flow control on one connection, in both directions. A link is always read, since the frame that is wanted may lie behind
 * others. So data that is sent unasked, or <em>eagerly</em>, is charged to a budget, which the receiver frees as it consumes the data.
 */
public final class Credit {
    /** What a message costs its receiver beyond its data, so that empty messages are bounded too. */
    private static final int CHARGE_PER_MESSAGE = 256;

    /** A receiver returns credit in this many portions. */
    private static final int PORTIONS = 4;

    private final Connection connection;
    private final long eagerBytes;
    private final long budgetBytes;
    private final long portionBytes;
    private long available;
    private long owed;

    Credit(Connection connection, Limits own, Limits peers) {
        this.connection = connection;
        this.eagerBytes = peers.eagerBytes();
        this.budgetBytes = peers.budgetBytes();
        this.portionBytes = own.budgetBytes() / PORTIONS;
        this.available = budgetBytes;
    }

    /** The peer's limit on the memory that this rank's frames take up there. */
    public long budgetBytes() {
        return budgetBytes;
    }

    /** What a message of this size costs its receiver. */
    public static long charge(long bytes) {
        return bytes + CHARGE_PER_MESSAGE;
    }

    /** Whether a message of this size may go eagerly now. */
    public boolean allows(long bytes) {
        return bytes <= eagerBytes && charge(bytes) <= available;
    }

    /** Whether a message of this size would go eagerly but for the budget. */
    public boolean lacks(long bytes) {
        return bytes <= eagerBytes && charge(bytes) > available;
    }

    /** Whether it {@link #lacks} credit that is sure to come, once the peer has consumed what it has. */
    public boolean expects(long bytes) {
        return lacks(bytes) && charge(bytes) <= budgetBytes - Math.max(1, budgetBytes / PORTIONS);
    }

    public void spend(long bytes) {
        available -= charge(bytes);
    }

    void returned(long bytes) {
        available += bytes;
    }

    /** Notes that an eager message from the peer no longer takes up room here. */
    public void consumed(long bytes) {
        owed += charge(bytes);
        if (owed >= portionBytes) {
            connection.sendControl(Frames.CREDIT, owed);
            owed = 0;
        }
    }
}
