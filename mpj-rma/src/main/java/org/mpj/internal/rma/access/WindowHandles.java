package org.mpj.internal.rma.access;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.mpj.internal.rma.WindowState;
import org.mpj.rma.Window;

/** Unwraps a {@link Window}, for the modules that build on it. */
public final class WindowHandles {
    private static final VarHandle STATE;

    static {
        try {
            STATE = MethodHandles.privateLookupIn(Window.class, MethodHandles.lookup())
                    .findVarHandle(Window.class, "state", WindowState.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.toString(), e);
        }
    }

    private WindowHandles() {}

    public static WindowState<?> state(Window<?> window) {
        return (WindowState<?>) STATE.get(window);
    }
}
