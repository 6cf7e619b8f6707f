package mpi;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The values that a program has attached to a communicator or a datatype. */
final class Attributes {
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

    void predefine(Map<Integer, Integer> given) {
        values.putAll(given);
    }

    void copyFrom(Attributes original) {
        values.putAll(original.values);
    }

    void set(int key, Object value) throws MPIException {
        values.put(own(key), value);
    }

    @Nullable
    Object get(int key) throws MPIException {
        return values.get(values.containsKey(key) || (key >= MPI.TAG_UB && key <= MPI.UNIVERSE_SIZE) ? key : own(key));
    }

    void delete(int key) throws MPIException {
        values.remove(own(key));
    }
}
