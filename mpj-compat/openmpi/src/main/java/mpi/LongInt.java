package mpi;

/** A {@code long} and its index, for {@link MPI#MINLOC} and {@link MPI#MAXLOC}. */
public final class LongInt extends Struct {
    private final int value = addLong();
    private final int index = addInt();

    LongInt() {}

    @Override
    protected Data newData() {
        return new Data();
    }

    /** One pair. */
    @SuppressWarnings("SameNameButDifferent")
    public final class Data extends Struct.Data {
        public long getValue() {
            return getLong(value);
        }

        public int getIndex() {
            return getInt(index);
        }

        public void putValue(long given) {
            putLong(value, given);
        }

        public void putIndex(int given) {
            putInt(index, given);
        }
    }
}
