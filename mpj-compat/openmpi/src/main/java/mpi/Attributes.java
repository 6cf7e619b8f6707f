package mpi;

import java.io.IOException;
import java.io.NotSerializableException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.mpj.Codec;

/**
 * The values that a program has attached to a communicator, a window or a datatype. As in Open MPI, each is serialized when it is set. One
 * that is not serializable, which Open MPI refuses, is kept as it is.
 */
final class Attributes {
    private record Serialized(ByteBuffer bytes) {}

    private static final Codec<Object> CODEC = Codec.serializable(Object.class);
    private static final int FIRST_KEY = 100;
    private static final AtomicInteger NEXT_KEY = new AtomicInteger(FIRST_KEY);
    private static final Set<Integer> KEYS = ConcurrentHashMap.newKeySet();

    private final Map<Integer, Object> values = new ConcurrentHashMap<>();

    static int createKey() {
        int key = NEXT_KEY.getAndIncrement();
        KEYS.add(key);
        return key;
    }

    static void freeKey(int key) throws MPIException {
        Errhandler.ofTheWorld().run(() -> KEYS.remove(own(key)));
    }

    private static int own(int key) throws MPIException {
        MPIException.require(KEYS.contains(key), MPI.ERR_KEYVAL, "the program has no key " + key);
        return key;
    }

    void predefine(Map<Integer, Number> given) {
        values.putAll(given);
    }

    void copyFrom(Attributes original) {
        values.putAll(original.values);
    }

    void set(int key, Object value) throws MPIException, IOException {
        Object kept;
        try {
            kept = new Serialized(ByteBuffer.wrap(CODEC.encode(value)));
        } catch (NotSerializableException e) {
            kept = value;
        }
        values.put(own(key), kept);
    }

    @Nullable
    Object get(int key) throws MPIException, IOException {
        Object kept =
                values.get(values.containsKey(key) || (key >= MPI.TAG_UB && key <= MPI.WIN_DISP_UNIT) ? key : own(key));
        return kept instanceof Serialized copy ? CODEC.decode(copy.bytes.duplicate()) : kept;
    }

    void delete(int key) throws MPIException {
        values.remove(own(key));
    }
}
