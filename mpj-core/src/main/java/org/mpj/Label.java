package org.mpj;

import org.jspecify.annotations.Nullable;

/** Names a request's call in errors. The text is made only if one occurs. */
record Label(String call, @Nullable String role, int peer, int tag) {
    static Label of(String call) {
        return new Label(call, null, 0, 0);
    }

    @Override
    public String toString() {
        return role == null ? call : Scope.describe(call, role, peer, tag);
    }
}
