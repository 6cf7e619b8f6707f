package mpi;

import static java.util.Objects.requireNonNull;

import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** A reduction operation. */
public class Op {
    private final org.mpj.@Nullable Op<Object> builtIn;
    private final @Nullable User_function function;
    private final boolean commutes;

    Op(org.mpj.Op<Object> builtIn) {
        this.builtIn = builtIn;
        this.function = null;
        this.commutes = true;
    }

    public Op(User_function function, boolean commute) {
        this.builtIn = null;
        this.function = requireNonNull(function, "function");
        this.commutes = commute;
    }

    /** A user's function gets {@code together} items in each call, or a multiple of that. */
    org.mpj.Op<Object> on(Datatype type, int together) {
        if (builtIn != null) {
            return builtIn;
        }
        int items = Math.max(1, together);
        org.mpj.Op<Object> op = org.mpj.Op.of(
                type.map.layout().contiguous(items),
                (left, leftAt, right, rightAt, count) ->
                        requireNonNull(function).Call(left, leftAt, right, rightAt, count * items, type));
        return commutes ? op.commutative() : op;
    }

    BinaryOperator<Object[]> onObjects(Datatype type, int count) {
        User_function own = function;
        if (own == null || type.map.extent() != type.map.size()) {
            throw new MPIException("objects are reduced by a User_function, and as a datatype without gaps");
        }
        return (left, right) -> {
            own.Call(left, 0, right, 0, count, type);
            return right;
        };
    }

    /** Does nothing: the garbage collector frees it. */
    public void free() {}

    /** Does nothing. */
    @Override
    @SuppressWarnings({"deprecation", "removal", "Finalize"})
    public void finalize() {}
}
