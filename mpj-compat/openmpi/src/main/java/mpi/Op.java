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
        boolean complex = type.complex;
        if (builtIn != null && !(complex && this == MPI.PROD)) {
            MPIException.require(
                    !complex || this == MPI.SUM, MPI.ERR_OP, "complex numbers have only a sum and a product");
            return builtIn;
        }
        org.mpj.Datatype<?> layout = type.layout();
        boolean dense = layout.trueLowerBoundBytes() == 0
                && layout.trueExtentBytes() == layout.sizeBytes()
                && layout.extentBytes() == layout.sizeBytes();
        MPIException.require(function != null || dense, MPI.ERR_OP, "a complex product needs a datatype without gaps");
        UserFunction own = function != null ? function : new ComplexProduct();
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

    private static final class ComplexProduct extends UserFunction {
        @Override
        public void call(Object in, Object inOut, int count, Datatype type) {
            for (long end = count * type.layout().sizeBytes() / type.element.sizeBytes(), at = 0; at < end; at += 2) {
                int i = (int) at;
                if (in instanceof double[] a && inOut instanceof double[] b) {
                    double real = a[i] * b[i] - a[i + 1] * b[i + 1];
                    b[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
                    b[i] = real;
                } else if (in instanceof float[] a && inOut instanceof float[] b) {
                    float real = a[i] * b[i] - a[i + 1] * b[i + 1];
                    b[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
                    b[i] = real;
                }
            }
        }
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
