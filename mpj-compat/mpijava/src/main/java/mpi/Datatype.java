package mpi;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.compat.mpijava.ArraySlice;
import org.mpj.compat.mpijava.ElementMap;

/** A layout of the elements of one array. Sizes, strides and displacements count elements. */
public class Datatype {
    public int baseType;

    final ElementMap map;

    Datatype(ElementMap map) {
        this.map = map;
        this.baseType = map.base().code;
    }

    public static Datatype Contiguous(int count, Datatype oldtype) {
        return Hvector(1, count, 0, oldtype);
    }

    public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype) {
        return vector(count, blocklength, stride * oldtype.map.extent(), oldtype.map);
    }

    public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype) {
        return vector(count, blocklength, stride, oldtype.map);
    }

    private static Datatype vector(int count, int length, long stride, ElementMap item) {
        return MPI.call(() -> new Datatype(item.repeat(length, item.extent()).repeat(count, stride)));
    }

    public static Datatype Indexed(int[] blocklengths, int[] displacements, Datatype oldtype) {
        return blocks(
                blocklengths,
                displacements,
                oldtype.map.extent(),
                Collections.nCopies(blocklengths.length, oldtype.map));
    }

    public static Datatype Hindexed(int[] blocklengths, int[] displacements, Datatype oldtype) {
        return blocks(blocklengths, displacements, 1, Collections.nCopies(blocklengths.length, oldtype.map));
    }

    public static Datatype Struct(int[] blocklengths, int[] displacements, Datatype[] types) {
        return blocks(
                blocklengths,
                displacements,
                1,
                Stream.of(types)
                        .limit(blocklengths.length)
                        .map(type -> type.map)
                        .toList());
    }

    private static Datatype blocks(int[] lengths, int[] displacements, long unit, List<ElementMap> maps) {
        return MPI.call(() -> new Datatype(ElementMap.blocks(
                lengths, IntStream.of(displacements).mapToLong(at -> at * unit).toArray(), maps)));
    }

    public int getType() {
        return baseType;
    }

    public int getByteSize() {
        return map.holdsObjects() ? 0 : Math.toIntExact(map.layout().sizeBytes());
    }

    public int Extent() {
        return Math.toIntExact(map.extent());
    }

    public int Size() {
        return Math.toIntExact(map.size());
    }

    public int Lb() {
        return Math.toIntExact(map.lower().at());
    }

    public int Ub() {
        return Math.toIntExact(map.upper().at());
    }

    /** Does nothing: a datatype is ready when it is made. */
    public void Commit() {}

    /** Does nothing: the garbage collector frees it. */
    public void free() {}

    /** Does nothing. */
    @Override
    @SuppressWarnings({"deprecation", "removal", "Finalize"})
    public void finalize() {}

    ArraySlice at(@Nullable Object buffer, int offset, int count) {
        return new ArraySlice(buffer, offset, count, map);
    }
}
