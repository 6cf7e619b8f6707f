package mpi;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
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

    private final int alignment;
    private final boolean resized;
    private org.mpj.@Nullable Datatype<?> layout;
    private boolean predefined;

    /** Whether it is made of complex numbers. */
    boolean complex;

    private String name = "";

    private Datatype(
            org.mpj.@Nullable Datatype<?> layout,
            org.mpj.Datatype<?> element,
            LongUnaryOperator values,
            int alignment,
            boolean resized) {
        this.layout = layout;
        this.element = element;

        this.values = values;
        this.alignment = alignment;
        this.resized = resized;
    }

    static Datatype none() {
        return new Datatype(null, org.mpj.Datatype.BYTE, bytes -> bytes, 1, false).predefine("DATATYPE_NULL");
    }

    static Datatype basic(org.mpj.Datatype<?> type, String name) {
        int size = (int) type.sizeBytes();
        return new Datatype(type, type, bytes -> bytes % size == 0 ? bytes / size : -1, size, false).predefine(name);
    }

    Datatype predefine(String ownName) {
        predefined = true;
        name = "MPI_" + ownName;
        return this;
    }

    Datatype asComplex() {
        Datatype pair = derive(layout().contiguous(2), false);
        pair.complex = true;
        return pair;
    }

    org.mpj.Datatype<?> layout() {
        if (layout == null) {
            throw new IllegalArgumentException("the datatype is null, or has been freed");
        }
        return layout;
    }

    private Datatype derive(org.mpj.Datatype<?> derived, boolean setsBounds) {
        Datatype made = new Datatype(derived, element, values, alignment, resized || setsBounds);
        made.complex = complex;
        return made;
    }

    private Datatype derive(UnaryOperator<org.mpj.Datatype<?>> how) throws MPIException {
        return Errhandler.ofTheWorld().call(() -> derive(how.apply(layout()), false));
    }

    public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
        return oldType.derive(old -> old.contiguous(count));
    }

    public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return oldType.derive(old -> old.vector(count, blockLength, stride));
    }

    public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return oldType.derive(old -> old.hvector(count, blockLength, stride));
    }

    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return oldType.derive(old -> old.indexed(blockLengths, displacements));
    }

    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return oldType.derive(old -> old.hindexed(blockLengths, displacements));
    }

    public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
        return Errhandler.ofTheWorld()
                .call(() -> oldType.derive(oldType.layout().resized(lb, extent), true));
    }

    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) throws MPIException {
        return Errhandler.ofTheWorld()
                .call(() -> struct(
                        blockLengths.clone(),
                        Arrays.copyOf(displacements, blockLengths.length),
                        List.of(Arrays.copyOf(types, blockLengths.length))));
    }

    /** Its extent is padded as a C compiler would, unless a part has set its own bounds. */
    static Datatype struct(int[] lengths, int[] offsets, List<Datatype> parts) {
        org.mpj.Datatype<?> layout = org.mpj.Datatype.struct(
                lengths, offsets, parts.stream().map(Datatype::layout).toArray(org.mpj.Datatype<?>[]::new));
        int alignment = parts.stream().mapToInt(part -> part.alignment).max().orElse(1);
        boolean resized = parts.stream().anyMatch(part -> part.resized);
        long padding = resized ? 0 : Math.floorMod(-layout.extentBytes(), alignment);
        long size = layout.sizeBytes();
        long[] blockBytes = IntStream.range(0, lengths.length)
                .mapToLong(i -> lengths[i] * parts.get(i).layout().sizeBytes())
                .toArray();
        return new Datatype(
                padding == 0 ? layout : layout.resized(layout.lowerBoundBytes(), layout.extentBytes() + padding),
                org.mpj.Datatype.BYTE,
                bytes -> {
                    long rest = size == 0 ? 0 : valuesInOne(bytes % size, blockBytes, parts);
                    return size == 0 || rest < 0 ? rest : bytes / size * valuesInOne(size, blockBytes, parts) + rest;
                },
                alignment,
                resized);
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
        Datatype copy = derive(layout(), false);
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
