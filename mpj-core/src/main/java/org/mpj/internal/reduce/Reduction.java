package org.mpj.internal.reduce;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.Primitive;

/**
 * An operation, bound to the items that it combines.
 *
 * @param element the type of the arrays that the kernel gets
 * @param item where one item lies in those arrays
 * @param extent the bytes from one item to the next
 * @param builtIn null for a user's operation
 */
public record Reduction(
        Primitive element,
        Layout item,
        long extent,
        Kernel kernel,
        boolean commutative,
        @Nullable Operator builtIn) {
    /** Whether the other does the same to the same items. */
    public boolean isSameAs(Reduction other) {
        return element == other.element
                && (builtIn == null ? kernel == other.kernel : builtIn == other.builtIn)
                && item.signature(0, item.size()) == other.item.signature(0, other.item.size());
    }

    public interface Kernel {
        /** Sets {@code right = left op right}, for the items whose first has its origin at index {@code at}. */
        void combine(Object left, Object right, int at, int items);
    }
}
