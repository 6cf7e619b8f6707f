package org.mpj.internal.reduce;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.datatype.UserData;

/** An operation as the program names it: built in, or the user's own. */
public final class ReduceOp {
    private static final ReduceOp[] BUILT_IN = new ReduceOp[Operator.values().length];

    static {
        for (Operator operator : Operator.values()) {
            BUILT_IN[operator.ordinal()] = new ReduceOp(new BuiltIn(operator), null, null);
        }
    }

    private final @Nullable BuiltIn builtIn;
    private final @Nullable Reduction custom;

    /**
     * Why {@link #bind} is to throw, or null. The refusal waits until then, because a collective tells the other ranks only
     * there.
     */
    private final @Nullable String refusal;

    private ReduceOp(@Nullable BuiltIn builtIn, @Nullable Reduction custom, @Nullable String refusal) {
        this.builtIn = builtIn;
        this.custom = custom;
        this.refusal = refusal;
    }

    public static ReduceOp of(Operator operator) {
        return BUILT_IN[operator.ordinal()];
    }

    public static ReduceOp of(Reduction custom) {
        return new ReduceOp(null, custom, null);
    }

    public ReduceOp commutative() {
        return custom == null
                ? this
                : of(new Reduction(custom.element(), custom.item(), custom.extent(), custom.kernel(), true, null));
    }

    /** What it means for plain or complex numbers. */
    public ReduceOp on(NumberKind numberKind) {
        return numberKind == NumberKind.PLAIN || builtIn == null ? this : onComplex(builtIn.operator(), numberKind);
    }

    private ReduceOp onComplex(Operator operator, NumberKind numberKind) {
        if (operator == Operator.SUM || !operator.combines()) {
            return this;
        }
        if (operator == Operator.PROD && numberKind == NumberKind.COMPLEX) {
            return of(Operator.COMPLEX_PROD);
        }
        String what = numberKind == NumberKind.COMPLEX
                ? "complex numbers; only SUM and PROD do"
                : "a mixture of complex numbers and other values";
        return new ReduceOp(builtIn, null, operator + " does not apply to " + what);
    }

    /** Null for a user's operation. */
    public @Nullable Operator operator() {
        return builtIn == null ? null : builtIn.operator();
    }

    /** Throws {@link IllegalArgumentException} if the operation does not apply to this range of the data. */
    public Reduction bind(UserData data, long at, long bytes) {
        if (refusal != null) {
            throw new IllegalArgumentException(refusal);
        }
        Layout own = data.item();
        Reduction reduction = custom != null ? custom : requireNonNull(builtIn).bind(own);
        Layout item = reduction.item();
        if (item != own && (bytes % item.size() != 0 || (custom != null && !holdsItems(data, at, bytes, item)))) {
            throw new IllegalArgumentException(this + " combines items of "
                    + Signature.describe(item.signature(0, item.size()), item.size()) + ", but the buffer holds "
                    + Signature.describe(data.signature(at, bytes), bytes));
        }
        return reduction;
    }

    private static boolean holdsItems(Data data, long at, long bytes, Layout item) {
        return bytes == 0 || Signature.fits(data.signature(at, bytes), item.signatureOfRepeats(0, bytes));
    }

    @Override
    public String toString() {
        return builtIn != null ? builtIn.operator().name() : "a user's operation";
    }
}
