package org.mpj.internal.reduce;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.Primitive;

/** A built-in operation, which binds to whatever type it is given. Safe from any thread. */
final class BuiltIn {
    private static final int TYPES = Primitive.values().length;

    private final Operator operator;
    /** By value type and index type, made when first needed. Threads that race may each make one. */
    private final @Nullable Reduction[] reductions = new Reduction[TYPES * TYPES];

    BuiltIn(Operator operator) {
        this.operator = operator;
    }

    Operator operator() {
        return operator;
    }

    /** Throws {@link IllegalArgumentException} if the operation makes no sense for items of this layout. */
    Reduction bind(Layout items) {
        Primitive uniform = items.uniformType();
        Reduction known = uniform == null ? null : reductions[uniform.ordinal() * (TYPES + 1)];
        return known != null ? known : bindAnew(items, uniform);
    }

    private Reduction bindAnew(Layout items, @Nullable Primitive uniform) {
        if (uniform != null && operator.appliesTo(uniform)) {
            return reduction(uniform, uniform);
        }
        if (!operator.combines()) {
            throw new IllegalArgumentException(
                    operator + " is for the accumulates of a window, and not for reductions");
        }
        List<Primitive> types = items.primitives();
        if (locates() && types.size() == 2) {
            for (int first = 0; first < 2; first++) {
                if (holdsPairs(items, types.get(first), types.get(1 - first))) {
                    return reduction(types.get(first), types.get(1 - first));
                }
            }
        }
        throw new IllegalArgumentException(operator + " does not apply to "
                + (uniform != null ? uniform + " values" : "a mixture of " + types)
                + (locates() ? "; it needs pairs of one numeric type, or of a number and then an int or a long" : ""));
    }

    private boolean locates() {
        return operator == Operator.MINLOC || operator == Operator.MAXLOC;
    }

    private boolean holdsPairs(Layout items, Primitive value, Primitive index) {
        Layout pair = MinMaxLoc.pair(value, index);
        long bytes = items.size();
        return operator.appliesTo(value)
                && (index == Primitive.INT || index == Primitive.LONG)
                && bytes % pair.size() == 0
                && pair.repeat(bytes / pair.size(), pair.size()).signature(0, bytes) == items.signature(0, bytes);
    }

    private Reduction reduction(Primitive value, Primitive index) {
        int slot = value.ordinal() * TYPES + index.ordinal();
        Reduction reduction = reductions[slot];
        if (reduction == null) {
            if (locates()) {
                Layout pair = MinMaxLoc.pair(value, index);
                MinMaxLoc kernel = new MinMaxLoc(operator == Operator.MINLOC, value, index);
                reduction = new Reduction(Primitive.BYTE, pair, pair.size(), kernel, true, operator);
            } else if (operator == Operator.COMPLEX_PROD) {
                Layout pair = Layout.of(value, 2);
                reduction = new Reduction(value, pair, pair.size(), new ComplexProduct(), true, operator);
            } else {
                reduction =
                        new Reduction(value, Layout.of(value, 1), value.bytes(), new Loops(operator), true, operator);
            }
            reductions[slot] = reduction;
        }
        return reduction;
    }
}
