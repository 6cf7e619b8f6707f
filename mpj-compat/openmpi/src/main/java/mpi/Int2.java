package mpi;

/** An {@code int} and its index, for {@link MPI#MINLOC} and {@link MPI#MAXLOC}. */
public final class Int2 extends Struct {
    private final int value = addInt();
    private final int index = addInt();

    Int2() {}

    @Override
    protected Data newData() {
        return new Data();
    }

    /** One pair. */
    @SuppressWarnings("SameNameButDifferent")
    public final class Data extends Struct.Data {
        public int getValue() {
            return getInt(value);
        }

        public int getIndex() {
            return getInt(index);
        }

        public void putValue(int given) {
            putInt(value, given);
        }

        public void putIndex(int given) {
            putInt(index, given);
        }
    }
}
