package org.mpj.suite;

import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.internal.access.Handles;
import org.mpj.rma.Window;

/** The three ways to open a window. */
enum Opening {
    ALLOCATE,
    OVER,
    DYNAMIC;

    /** Collective. This rank's part is {@code count} elements of zeros. */
    <A> Window<A> open(Communicator comm, Datatype<A> element, int count) {
        return switch (this) {
            case ALLOCATE -> Window.allocate(comm, element, count);
            case OVER -> Window.over(comm, zeros(element, count));
            case DYNAMIC -> {
                Window<A> window = Window.dynamic(comm, element);
                window.attach(zeros(element, count), 0);
                comm.barrier();
                yield window;
            }
        };
    }

    /** Items in a new array. */
    static <A> Buf<A> zeros(Datatype<A> type, int count) {
        int length = (int) (count * type.extentBytes() / Handles.element(type).bytes());
        Buf<?> array = switch (Handles.element(type)) {
            case BYTE -> Buf.of(new byte[length]);
            case BOOLEAN -> Buf.of(new boolean[length]);
            case CHAR -> Buf.of(new char[length]);
            case SHORT -> Buf.of(new short[length]);
            case INT -> Buf.of(new int[length]);
            case LONG -> Buf.of(new long[length]);
            case FLOAT -> Buf.of(new float[length]);
            case DOUBLE -> Buf.of(new double[length]);
        };
        return array.as(type, count);
    }
}
