package mpi;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.compat.mpijava.Part;
import org.mpj.compat.mpijava.Shape;

/** A layout of the elements of one array. Sizes, strides and displacements count elements. */
public class Datatype {
    public int baseType;

    final Shape shape;

    Datatype(Shape shape) {
        this.shape = shape;
        this.baseType = shape.base().code;
    }

    public static Datatype Contiguous(int count, Datatype oldtype) {
        return Hvector(1, count, 0, oldtype);
    }

    public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype) {
        return vector(count, blocklength, stride * oldtype.shape.extent(), oldtype.shape);
    }

    public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype) {
        return vector(count, blocklength, stride, oldtype.shape);
    }

    private static Datatype vector(int count, int length, long stride, Shape item) {
        return MPI.call(() -> new Datatype(item.repeat(length, item.extent()).repeat(count, stride)));
    }

    public static Datatype Indexed(int[] blocklengths, int[] displacements, Datatype oldtype) {
        return blocks(
                blocklengths,
                displacements,
                oldtype.shape.extent(),
                Collections.nCopies(blocklengths.length, oldtype.shape));
    }

    public static Datatype Hindexed(int[] blocklengths, int[] displacements, Datatype oldtype) {
        return blocks(blocklengths, displacements, 1, Collections.nCopies(blocklengths.length, oldtype.shape));
    }

    public static Datatype Struct(int[] blocklengths, int[] displacements, Datatype[] types) {
        return blocks(
                blocklengths,
                displacements,
                1,
                Stream.of(types)
                        .limit(blocklengths.length)
                        .map(type -> type.shape)
                        .toList());
    }

    private static Datatype blocks(int[] lengths, int[] displacements, long unit, List<Shape> shapes) {
        return MPI.call(() -> new Datatype(Shape.blocks(
                lengths, IntStream.of(displacements).mapToLong(at -> at * unit).toArray(), shapes)));
    }

    public int getType() {
        return baseType;
    }

    public int getByteSize() {
        return shape.holdsObjects() ? 0 : Math.toIntExact(shape.layout().sizeBytes());
    }

    public int Extent() {
        return Math.toIntExact(shape.extent());
    }

    public int Size() {
        return Math.toIntExact(shape.size());
    }

    public int Lb() {
        return Math.toIntExact(shape.lower().at());
    }

    public int Ub() {
        return Math.toIntExact(shape.upper().at());
    }

    /** Does nothing: a datatype is ready when it is made. */
    public void Commit() {}

    /** Does nothing: the garbage collector frees it. */
    public void free() {}

    /** Does nothing. */
    @Override
    @SuppressWarnings({"deprecation", "removal", "Finalize"})
    public void finalize() {}

    Part at(@Nullable Object buffer, int offset, int count) {
        return new Part(buffer, offset, count, shape);
    }
}
