package org.mpj.internal.p2p;

/** Hears of the messages on a context that no collective's receive takes. It is called under the progress lock. */
public interface CollectiveMonitor {
    /** Takes what another member has sent with {@link Context#sendControl}. It may send. */
    void control(int source, byte[] message);

    /** A message of a collective is dropped, since this rank has closed the communicator or left. It must not send. */
    void discarded(UnexpectedMessage message);

    /** Called several times a second while the rank makes progress. It must not send. */
    void review();
}
