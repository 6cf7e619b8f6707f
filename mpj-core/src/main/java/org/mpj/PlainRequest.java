package org.mpj;

import org.mpj.internal.datatype.Data;
import org.mpj.internal.engine.Operation;
import org.mpj.internal.engine.Send;

/** The request of an operation that runs once. */
final class PlainRequest extends Handle implements Request {
    /** {@code sent} is the memory that must not change until it is complete. */
    PlainRequest(Scope scope, Label label, Operation started, Data sent) {
        super(scope, label, started);
        noteStart(sent);
    }

    /** One that stands for nothing, and is complete. */
    PlainRequest(Scope scope) {
        super(scope, Label.of("nothing"), new Send(scope.context));
    }
}
