package mpi;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A layout of memory. As in Open MPI, sizes and extents are told in elements, and a struct's elements are bytes; but the "h"
 * forms and {@link #createResized} take bytes.
 */
public final class Datatype implements Freeable, Cloneable {
    final Attributes attributes = new Attributes();

    /** The basic type of the array that a program sees it in. */
    final org.mpj.Datatype<?> element;

    /** The number of values in so many bytes of packed items; negative if those end within one. */
    final LongUnaryOperator values;

    /** Whether every value of every item starts at a multiple of the element's size. */
    final boolean aligned;

    private final Bounds bounds;
    private org.mpj.@Nullable Datatype<?> layout;
    private boolean predefined;

    /** Whether it is made of complex numbers. */
    boolean complex;

    private String name = "";

    /** The layout's own bounds are replaced, since the library pads nothing. */
    private Datatype(
            org.mpj.Datatype<?> layout,
            org.mpj.Datatype<?> element,
            LongUnaryOperator values,
            Bounds bounds,
            boolean aligned) {
        this.layout = layout.lowerBoundBytes() == bounds.lower() && layout.extentBytes() == bounds.extent()
                ? layout
                : layout.resized(bounds.lower(), bounds.extent());
        this.element = element;
        this.values = values;
        this.bounds = bounds.kind() == Bounds.Kind.NONE ? Bounds.EMPTY : bounds;
        this.aligned = aligned && bounds.extent() % element.sizeBytes() == 0;
    }

    static Datatype none() {
        Datatype none = basic(org.mpj.Datatype.BYTE, "DATATYPE_NULL");
        none.layout = null;
        return none;
    }

    static Datatype basic(org.mpj.Datatype<?> type, String name) {
        int size = (int) type.sizeBytes();
        return new Datatype(type, type, bytes -> bytes % size == 0 ? bytes / size : -1, Bounds.ofValue(size), true)
                .predefine(name);
    }

    Datatype predefine(String ownName) {
        predefined = true;
        name = "MPI_" + ownName;
        return this;
    }

    /** {@code pairs} is the library's type for two of these values. */
    Datatype asComplex(org.mpj.Datatype<?> pairs) {
        Datatype pair = derive(pairs, bounds.repeat(2, bounds.extent()));
        pair.complex = true;
        return pair;
    }

    org.mpj.Datatype<?> layout() {
        if (layout == null) {
            throw new IllegalArgumentException("the datatype is null, or has been freed");
        }
        return layout;
    }

    /** {@code offsetsBytes} are the distances by which the new type moves this one's items. */
    private Datatype derive(org.mpj.Datatype<?> derived, Bounds newBounds, long... offsetsBytes) {
        boolean stillAligned =
                aligned && LongStream.of(offsetsBytes).allMatch(offset -> offset % element.sizeBytes() == 0);
        Datatype made = new Datatype(derived, element, values, newBounds, stillAligned);
        made.complex = complex;
        return made;
    }

    /** One item of the result covers the first {@code bytes} of this type's packed items. It is only for moving data. */
    Datatype prefix(long bytes) throws MPIException {
        org.mpj.Datatype<?> prefix = TruncatedType.of(layout(), complex, bytes);
        MPIException.require(prefix.sizeBytes() == bytes, MPI.ERR_TYPE, "the data ends within a complex number");
        return derive(prefix, bounds);
    }

    private Datatype vector(int count, int blockLength, long strideBytes) {
        return derive(
                layout().hvector(count, blockLength, strideBytes),
                blockLength == 0
                        ? Bounds.NONE
                        : bounds.repeat(blockLength, bounds.extent()).repeat(count, strideBytes),
                strideBytes);
    }

    /** The displacements count units of so many bytes. As in Open MPI, a type without data loses its bounds here. */
    private Datatype indexed(int[] blockLengths, int[] displacements, long unitBytes) {
        long[] lengths = IntStream.of(blockLengths).asLongStream().toArray();
        long[] offsets = IntStream.range(0, lengths.length)
                .mapToLong(i -> Math.multiplyExact(displacements[i], unitBytes))
                .toArray();
        Bounds all = Bounds.NONE;
        for (int i = 0; i < lengths.length && layout().sizeBytes() > 0; i++) {
            all = all.plus(bounds, lengths[i], offsets[i], bounds.extent());
        }
        return derive(layout().hindexed(lengths, offsets), all, offsets);
    }

    private static Datatype create(Errhandler.Call<Datatype> how) throws MPIException {
        return Errhandler.ofTheWorld().call(how);
    }

    public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
        return create(() -> oldType.indexed(new int[] {count}, new int[] {0}, 0));
    }

    public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return create(() -> oldType.vector(count, blockLength, Math.multiplyExact(stride, oldType.bounds.extent())));
    }

    public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return create(() -> oldType.vector(count, blockLength, stride));
    }

    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return create(() -> oldType.indexed(blockLengths, displacements, oldType.bounds.extent()));
    }

    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return create(() -> oldType.indexed(blockLengths, displacements, 1));
    }

    public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
        return create(() -> oldType.derive(oldType.layout(), oldType.bounds.resized(lb, extent)));
    }

    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) throws MPIException {
        return create(() -> struct(
                blockLengths.clone(),
                Arrays.copyOf(displacements, blockLengths.length),
                List.of(Arrays.copyOf(types, blockLengths.length))));
    }

    static Datatype struct(int[] lengths, int[] offsets, List<Datatype> parts) {
        org.mpj.Datatype<?> layout = org.mpj.Datatype.struct(
                lengths, offsets, parts.stream().map(Datatype::layout).toArray(org.mpj.Datatype<?>[]::new));
        Bounds all = Bounds.NONE;
        for (int i = 0; i < lengths.length; i++) {
            Bounds part = parts.get(i).bounds;
            all = all.plus(part, lengths[i], offsets[i], part.extent());
        }
        long size = layout.sizeBytes();
        long[] blockBytes = IntStream.range(0, lengths.length)
                .mapToLong(i -> lengths[i] * parts.get(i).layout().sizeBytes())
                .toArray();
        Datatype made = new Datatype(
                layout,
                org.mpj.Datatype.BYTE,
                bytes -> {
                    long rest = size == 0 ? 0 : valuesInOne(bytes % size, blockBytes, parts);
                    return size == 0 || rest < 0 ? rest : bytes / size * valuesInOne(size, blockBytes, parts) + rest;
                },
                all,
                true);
        made.complex = size > 0 && parts.stream().allMatch(part -> part.complex);
        return made;
    }

    private static long valuesInOne(long bytes, long[] blockBytes, List<Datatype> parts) {
        long values = 0;
        long left = bytes;
        for (int i = 0; left > 0; left -= blockBytes[i++]) {
            long inBlock = parts.get(i).values.applyAsLong(Math.min(left, blockBytes[i]));
            if (inBlock < 0) {
                return inBlock;
            }
            values += inBlock;
        }
        return values;
    }

    private int elements(ToLongFunction<org.mpj.Datatype<?>> bytes) throws MPIException {
        return Errhandler.ofTheWorld()
                .call(MPI.ERR_TYPE, () -> Math.toIntExact(bytes.applyAsLong(layout()) / element.sizeBytes()));
    }

    public int getLb() throws MPIException {
        return elements(org.mpj.Datatype::lowerBoundBytes);
    }

    public int getExtent() throws MPIException {
        return elements(org.mpj.Datatype::extentBytes);
    }

    public int getTrueLb() throws MPIException {
        return elements(org.mpj.Datatype::trueLowerBoundBytes);
    }

    public int getTrueExtent() throws MPIException {
        return elements(org.mpj.Datatype::trueExtentBytes);
    }

    public int getSize() throws MPIException {
        return elements(org.mpj.Datatype::sizeBytes);
    }

    /** Only checks that it is not null: a datatype is ready when it is made. */
    public void commit() throws MPIException {
        Errhandler.ofTheWorld().call(MPI.ERR_TYPE, this::layout);
    }

    @Override
    public void free() throws MPIException {
        Errhandler.ofTheWorld()
                .run(() -> MPIException.require(
                        !predefined && !isNull(), MPI.ERR_TYPE, "the datatype is predefined, or null"));
        layout = null;
    }

    public boolean isNull() {
        return layout == null;
    }

    @Override
    public Datatype clone() {
        Datatype copy = derive(layout(), bounds);
        copy.attributes.copyFrom(attributes);
        return copy;
    }

    public Datatype dup() throws MPIException {
        return Errhandler.ofTheWorld().call(MPI.ERR_TYPE, this::clone);
    }

    public void setName(String name) throws MPIException {
        this.name = name;
    }

    public String getName() throws MPIException {
        return name;
    }

    public static int createKeyval() throws MPIException {
        return Attributes.createKey();
    }

    public static void freeKeyval(int keyval) throws MPIException {
        Attributes.freeKey(keyval);
    }

    public void setAttr(int keyval, Object value) throws MPIException {
        Errhandler.ofTheWorld().run(() -> attributes.set(keyval, value));
    }

    public @Nullable Object getAttr(int keyval) throws MPIException {
        return Errhandler.ofTheWorld()
                .call(() -> Optional.ofNullable(attributes.get(keyval)))
                .orElse(null);
    }

    public void deleteAttr(int keyval) throws MPIException {
        Errhandler.ofTheWorld().run(() -> attributes.delete(keyval));
    }
}
