package org.mpj.internal.inspect;

import org.mpj.internal.p2p.Context;

/** A collective that the launcher decides, as a report needs to know it. */
public interface AgreementOperation {
    Context context();

    /** Its name. */
    String call();
}
