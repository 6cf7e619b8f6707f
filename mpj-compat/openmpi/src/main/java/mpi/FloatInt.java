package mpi;

/** A {@code float} and its index, for {@link MPI#MINLOC} and {@link MPI#MAXLOC}. */
public final class FloatInt extends Struct {
    private final int value = addFloat();
    private final int index = addInt();

    FloatInt() {}

    @Override
    protected Data newData() {
        return new Data();
    }

    /** One pair. */
    @SuppressWarnings("SameNameButDifferent")
    public final class Data extends Struct.Data {
        public float getValue() {
            return getFloat(value);
        }

        public int getIndex() {
            return getInt(index);
        }

        public void putValue(float given) {
            putFloat(value, given);
        }

        public void putIndex(int given) {
            putInt(index, given);
        }
    }
}
