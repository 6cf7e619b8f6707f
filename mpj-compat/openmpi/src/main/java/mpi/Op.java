package mpi;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A reduction operation. */
public final class Op implements Freeable {
    private final org.mpj.@Nullable Op<Object> builtIn;
    private final boolean commutes;
    private @Nullable UserFunction function;

    Op(org.mpj.Op<Object> builtIn) {
        this.builtIn = builtIn;
        this.commutes = true;
    }

    public Op(UserFunction function, boolean commute) {
        this.builtIn = null;
        this.function = requireNonNull(function, "function");
        this.commutes = commute;
    }

    /** A user's function gets {@code together} items in each call, or a multiple of that. */
    @SuppressWarnings("unchecked")
    org.mpj.Op<Object> on(Datatype type, int together) throws MPIException {
        MPIException.require(!isNull(), MPI.ERR_OP, "the operation has been freed");
        if (builtIn != null) {
            MPIException.require(combines(), MPI.ERR_OP, "REPLACE and NO_OP are for windows, and not for reductions");
            MPIException.require(
                    !type.complex || this == MPI.SUM || this == MPI.PROD,
                    MPI.ERR_OP,
                    "complex numbers have only a sum and a product");
            return builtIn;
        }
        UserFunction own = requireNonNull(function);
        int items = Math.max(1, together);
        org.mpj.Op<byte[]> op = org.mpj.Op.of(
                org.mpj.Datatype.struct(new int[] {items}, new int[] {0}, type.layout()),
                (left, leftAt, right, rightAt, count) -> {
                    try {
                        own.call(MPI.slice(left, leftAt), MPI.slice(right, rightAt), count * items, type);
                    } catch (MPIException e) {
                        throw new IllegalStateException(e);
                    }
                });
        return (org.mpj.Op<Object>) (org.mpj.Op<?>) (commutes ? op.commutative() : op);
    }

    /** For an accumulate. */
    org.mpj.Op<Object> inWindow(Datatype type) throws MPIException {
        MPIException.require(builtIn != null, MPI.ERR_OP, "a window takes only predefined operations");
        return combines() ? on(type, 1) : requireNonNull(builtIn);
    }

    private boolean combines() {
        return this != MPI.REPLACE && this != MPI.NO_OP;
    }

    public boolean isCommutative() {
        return commutes;
    }

    @Override
    public void free() throws MPIException {
        Errhandler.ofTheWorld()
                .run(() -> MPIException.require(function != null, MPI.ERR_OP, "the operation is predefined, or null"));
        function = null;
    }

    public boolean isNull() {
        return builtIn == null && function == null;
    }
}
