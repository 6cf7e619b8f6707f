package org.mpj;

import java.util.function.Function;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.RequestState;

/** The request of an operation that runs once. It is its own state, so that it is a single object. */
final class PlainRequest extends RequestState implements Request {
    /** The state of any request. */
    static final Function<Request, RequestState> STATE = PlainRequest::stateOf;

    PlainRequest(CommState comm, String call) {
        super(comm, call);
    }

    static RequestState stateOf(Request request) {
        if (request instanceof PlainRequest plain) {
            return plain;
        }
        return request instanceof PersistentRequest persistent ? persistent.state : ((ObjectRequest<?>) request).state;
    }
}
