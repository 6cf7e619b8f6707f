package org.mpj;

import org.mpj.internal.engine.Operation;

/** The request of an operation that runs once. */
final class PlainRequest extends Handle implements Request {
    PlainRequest(Scope scope, Label label, Operation started) {
        super(scope, label, started);
    }
}
