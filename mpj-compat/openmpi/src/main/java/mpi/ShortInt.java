package mpi;

/** A {@code short} and its index, for {@link MPI#MINLOC} and {@link MPI#MAXLOC}. */
public final class ShortInt extends Struct {
    private final int value = addShort();
    private final int index = setOffset(Integer.BYTES).addInt();

    ShortInt() {}

    @Override
    protected Data newData() {
        return new Data();
    }

    /** One pair. */
    @SuppressWarnings("SameNameButDifferent")
    public final class Data extends Struct.Data {
        public short getValue() {
            return getShort(value);
        }

        public int getIndex() {
            return getInt(index);
        }

        public void putValue(short given) {
            putShort(value, given);
        }

        public void putIndex(int given) {
            putInt(index, given);
        }
    }
}
