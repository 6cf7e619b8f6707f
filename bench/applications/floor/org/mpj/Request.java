package org.mpj;

/** A receive that is put off until its wait. Null stands for a request that is over. */
public record Request(Communicator comm, Buf into) {
    public static void awaitAll(Request... requests) {
        for (Request request : requests) if (request != null) request.comm.recv(request.into, 0, 0);
    }

    public static int awaitAny(Request... requests) { return Comm.lacking(); }
}
