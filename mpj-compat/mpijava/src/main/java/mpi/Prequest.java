package mpi;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A request that is started many times. */
public class Prequest extends Request {
    private final Supplier<Request> starter;

    Prequest(Supplier<Request> starter) {
        this.starter = starter;
    }

    public void Start() {
        become(starter.get());
    }

    public static void Startall(@Nullable Prequest[] requests) {
        for (Prequest request : requests) {
            if (request != null) {
                request.Start();
            }
        }
    }
}
