package mpi;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.mpj.Datatype;
import org.mpj.internal.access.Handles;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.Primitive;

/**
 * Makes a datatype that covers only the first bytes of another's items. MPI lets a transfer end within an item, but a window
 * takes whole items.
 */
final class TruncatedType {
    private static final List<Datatype<?>> BASIC = List.of(
            Datatype.BYTE,
            Datatype.BOOLEAN,
            Datatype.CHAR,
            Datatype.SHORT,
            Datatype.INT,
            Datatype.LONG,
            Datatype.FLOAT,
            Datatype.DOUBLE);
    private static final List<Datatype<?>> COMPLEX = List.of(Datatype.FLOAT_COMPLEX, Datatype.COMPLEX);

    private final Layout item;
    private final List<Datatype<?>> values;
    private final List<Datatype<Object>> blocks = new ArrayList<>();
    private final LongStream.Builder offsetsBytes = LongStream.builder();

    /** How much of the last item's packed data the blocks cover. */
    private long coveredBytes;

    private TruncatedType(Layout item, List<Datatype<?>> values) {
        this.item = item;
        this.values = values;
    }

    /** One item of the result covers the first {@code bytes} of the packed data of the type's items. */
    static Datatype<?> of(Datatype<?> type, boolean complex, long bytes) throws MPIException {
        Layout item = Handles.map(type).layout();
        long wholeItems = bytes / type.sizeBytes();
        long restBytes = bytes % type.sizeBytes();
        MPIException.require(
                item.startOfValue(restBytes) == restBytes, MPI.ERR_TYPE, "the data ends within a value of a datatype");
        TruncatedType truncated = new TruncatedType(item, complex ? COMPLEX : BASIC);
        truncated.add(type.contiguous(wholeItems), 0);
        item.forEachStretch(
                0,
                restBytes,
                (start, bytesEach, stride, count) ->
                        truncated.addStretches(wholeItems * type.extentBytes() + start, bytesEach, stride, count));
        return Datatype.struct(
                LongStream.generate(() -> 1).limit(truncated.blocks.size()).toArray(),
                truncated.offsetsBytes.build().toArray(),
                truncated.blocks);
    }

    private void addStretches(long offsetBytes, long bytesEach, long strideBytes, long count) {
        Primitive primitive = requireNonNull(item.slice(coveredBytes, bytesEach).uniformType());
        Datatype<?> value = values.stream()
                .filter(type -> Handles.element(type) == primitive)
                .findFirst()
                .orElseThrow();
        add(value.hvector(count, bytesEach / value.sizeBytes(), strideBytes), offsetBytes);
        coveredBytes += count * bytesEach;
    }

    @SuppressWarnings("unchecked") // a struct is for the kind of array of its first block
    private void add(Datatype<?> block, long offsetBytes) {
        blocks.add((Datatype<Object>) block);
        offsetsBytes.add(offsetBytes);
    }
}
