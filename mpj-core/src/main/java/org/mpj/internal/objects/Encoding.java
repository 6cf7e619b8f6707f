package org.mpj.internal.objects;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.codec.Decoder;
import org.mpj.internal.codec.Encoder;
import org.mpj.internal.codec.SchemaMismatchException;
import org.mpj.internal.comm.ByteMessages;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.ValueRequest;
import org.mpj.internal.datatype.BlockList;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.profile.Profiler;
import org.mpj.internal.progress.Fault;

/**
 * Turns one communicator's objects into bytes and back. Whatever the program's codec throws becomes a failure of the call.
 *
 * @param <T> the type of the objects
 */
public final class Encoding<T> {
    /** Some objects as bytes, or else why one of them could not be encoded. */
    record Attempt(List<byte[]> parts, @Nullable RuntimeException failure) {}

    final CommState comm;
    private final Encoder<T> encoder;
    private final Decoder<T> decoder;

    public Encoding(CommState comm, Encoder<T> encoder, Decoder<T> decoder) {
        this.comm = comm;
        this.encoder = encoder;
        this.decoder = decoder;
    }

    public byte[] encode(String call, T value) {
        long begun = Profiler.beginEncoding();
        byte[] bytes = encodeUntimed(call, value);
        Profiler.endEncoding(begun);
        return bytes;
    }

    /** For a loop that a profile times as a whole, since a small object takes less time than a look at the clock. */
    byte[] encodeUntimed(String call, T value) {
        try {
            return requireNonNull(encoder.encode(value), "the codec's result");
        } catch (Throwable e) {
            throw comm.failure(call, Fault.causedBy("cannot encode the object", e));
        }
    }

    T decode(String call, ByteBuffer bytes) {
        return decode(call, bytes, null);
    }

    /** If the object is of another type, {@code onMismatch} is given the problem's text before the call fails. */
    T decode(String call, ByteBuffer bytes, @Nullable Consumer<String> onMismatch) {
        long begun = Profiler.beginEncoding();
        T value = decodeUntimed(call, bytes, onMismatch);
        Profiler.endEncoding(begun);
        return value;
    }

    /** See {@link #encodeUntimed}. */
    T decodeUntimed(String call, ByteBuffer bytes, @Nullable Consumer<String> onMismatch) {
        try {
            return decoder.decode(bytes);
        } catch (SchemaMismatchException e) {
            String problem = requireNonNull(e.getMessage());
            if (onMismatch != null) {
                onMismatch.accept(problem);
            }
            throw comm.failure(call, Fault.of(Fault.Kind.TYPE_MISMATCH, problem));
        } catch (Throwable e) {
            throw comm.failure(call, Fault.causedBy("cannot decode the object", e));
        }
    }

    T decode(String call, byte[] bytes) {
        return decode(call, ByteBuffer.wrap(bytes));
    }

    /** Decodes one of the blocks and lets go of it, so that a rank need not hold all bytes and all objects at once. */
    T decodeAndDrop(String call, byte[][] blocks, int index) {
        byte[] block = blocks[index];
        blocks[index] = null;
        return decode(call, block);
    }

    /** Starts to receive an object. */
    public ValueRequest<T> irecv(String call, int source, int tag) {
        ValueRequest<byte[]> request = ByteMessages.irecv(comm, call, source, tag);
        return request.andThen(bytes -> decode(request.label(), bytes));
    }

    Attempt tryEncode(String call, List<? extends T> values) {
        try {
            return new Attempt(values.stream().map(value -> encode(call, value)).toList(), null);
        } catch (RuntimeException e) {
            return new Attempt(List.of(), e);
        }
    }

    /** Throws unless all ranks could encode. {@code culprit} is one that could not, or else the number of ranks. */
    void check(String call, Attempt own, int culprit) {
        if (own.failure != null) {
            throw own.failure;
        }
        if (culprit < comm.everyone.size()) {
            throw comm.failure(call, "rank " + culprit + " could not encode its object");
        }
    }

    /** Encodes this rank's objects, and makes sure that every other rank could encode its own. Collective. */
    List<byte[]> encodeTogether(String call, Supplier<List<? extends T>> values, int root) {
        Attempt own = comm.collectives.checked(call, () -> tryEncode(call, values.get()));
        check(
                call,
                own,
                comm.collectives.checked(
                        call,
                        () -> ObjectAgreement.firstFailure(comm.everyone, comm, call, root, own.failure != null)));
        return own.parts;
    }

    List<? extends T> onePerRank(String call, @Nullable List<? extends T> values) {
        if (requireNonNull(values, "values").size() != comm.size()) {
            throw comm.badArgument(call, "there are " + values.size() + " objects for " + comm.size() + " ranks");
        }
        return values;
    }

    static BlockList asBlocks(List<byte[]> parts) {
        return BlockList.of(parts.stream().map(Data::of).toList(), null);
    }
}
