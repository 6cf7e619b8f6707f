package mpi;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hints, as keys with values. A spawn reads {@code host} and {@code wdir}, and a window {@code no_locks}. */
public final class Info implements Freeable, Cloneable {
    private @Nullable Map<String, String> entries;

    public Info() throws MPIException {
        this(Map.of());
    }

    private Info(@Nullable Map<String, String> entries) {
        this.entries = entries == null ? null : Collections.synchronizedMap(new LinkedHashMap<>(entries));
    }

    static Info of(@Nullable Map<String, String> entries) {
        return new Info(entries);
    }

    /** A copy, which is empty if this is null. */
    static Info copy(@Nullable Info info) {
        return new Info(info == null || info.entries == null ? Map.of() : info.entries);
    }

    Map<String, String> entries() {
        if (entries == null) {
            throw new IllegalArgumentException("the info is null");
        }
        return entries;
    }

    public void set(String key, String value) throws MPIException {
        Errhandler.ofTheWorld().run(() -> entries().put(requireNonNull(key, "key"), requireNonNull(value, "value")));
    }

    public @Nullable String get(String key) throws MPIException {
        return Errhandler.ofTheWorld()
                .call(() -> Optional.ofNullable(entries().get(key)))
                .orElse(null);
    }

    public void delete(String key) throws MPIException {
        Errhandler.ofTheWorld()
                .run(() -> MPIException.require(
                        entries().remove(key) != null, MPI.ERR_INFO_NOKEY, "the info has no key " + key));
    }

    public int size() throws MPIException {
        return Errhandler.ofTheWorld().call(() -> entries().size());
    }

    public String getKey(int i) throws MPIException {
        return Errhandler.ofTheWorld()
                .call(MPI.ERR_ARG, () -> List.copyOf(entries().keySet()).get(i));
    }

    @Override
    public Info clone() {
        return new Info(entries);
    }

    public Info dup() throws MPIException {
        return Errhandler.ofTheWorld().call(() -> new Info(entries()));
    }

    @Override
    public void free() throws MPIException {
        entries = null;
    }

    public boolean isNull() {
        return entries == null;
    }
}
