package mpi;

import static java.util.Objects.requireNonNull;

import java.nio.Buffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import mpi.BoundCollectives.Block;
import org.jspecify.annotations.Nullable;
import org.mpj.Collectives;
import org.mpj.Communicator;
import org.mpj.InterCommunicator;
import org.mpj.Port;
import org.mpj.internal.access.Handles;
import org.mpj.internal.comm.GroupCreation;
import org.mpj.topology.Cartesian;
import org.mpj.topology.Graph;
import org.mpj.topology.Topology;

/** A communicator of one group. Where a rank gets no new communicator, it gets one that {@link #isNull()}. */
public class Intracomm extends Comm {
    private static final Duration NO_LIMIT = Duration.ofDays(365);

    Intracomm() {
        super(null);
    }

    Intracomm(@Nullable Object target) {
        super(target);
    }

    @Override
    Comm like(Object target) {
        return new Intracomm(target);
    }

    @Override
    public Intracomm clone() {
        return (Intracomm) super.clone();
    }

    @Override
    public Intracomm dup() throws MPIException {
        return (Intracomm) super.dup();
    }

    @Override
    public Intracomm iDup() throws MPIException {
        return (Intracomm) super.iDup();
    }

    @Override
    public Intracomm dupWithInfo(Info hints) throws MPIException {
        return (Intracomm) super.dupWithInfo(hints);
    }

    private Communicator all() throws MPIException {
        return (Communicator) comm();
    }

    private Intracomm derive(String method, Errhandler.Call<Optional<Communicator>> how) throws MPIException {
        return child(new Intracomm(collective(method, how).orElse(null)));
    }

    public final Intracomm split(int colour, int key) throws MPIException {
        return derive(
                "split",
                () -> all().split(colour == MPI.UNDEFINED ? OptionalInt.empty() : OptionalInt.of(colour), key));
    }

    public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
        return derive("splitType", () -> {
            try (Communicator host = all().splitByHost()) {
                return host.split(splitType == TYPE_SHARED ? OptionalInt.of(0) : OptionalInt.empty(), key);
            }
        });
    }

    public final Intracomm create(Group group) throws MPIException {
        return derive("create", () -> all().create(group.members()));
    }

    public final Intracomm createGroup(Group group, int tag) throws MPIException {
        org.mpj.Group members = call(() -> GroupCreation.checked(Handles.state(all()), () -> group.members()));
        return child(new Intracomm(members.rank().isEmpty() ? null : call(() -> all().createGroup(members, tag))));
    }

    public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        return child(collective("createCart", () -> {
            boolean[] periodic = Arrays.copyOf(periods, dims.length);
            return new CartComm(onFirst(CartComm.cells(dims, this), first -> {
                Cartesian.Builder grid = Cartesian.over(first).dims(dims).periodic(periodic);
                return (reorder ? grid.reorder() : grid).create();
            }));
        }));
    }

    public final GraphComm createGraph(int[] index, int[] edges, boolean reorder) throws MPIException {
        return child(collective("createGraph", () -> {
            GraphParms table = new GraphParms(
                    index.clone(), Arrays.copyOf(edges, index.length == 0 ? 0 : index[index.length - 1]));
            int[][] neighbors =
                    IntStream.range(0, index.length).mapToObj(table::neighbors).toArray(int[][]::new);
            return new GraphComm(
                    onFirst(index.length, first -> create(Graph.over(first).table(neighbors), reorder)), table, false);
        }));
    }

    /** A topology may leave out the last ranks. */
    private @Nullable Topology onFirst(int ranks, Function<Communicator, Topology> make) throws MPIException {
        MPIException.require(
                ranks >= 0 && ranks <= all().size(),
                MPI.ERR_ARG,
                "the topology needs " + ranks + " ranks, but there are " + all().size());
        return all().split(all().rank() < ranks ? OptionalInt.of(0) : OptionalInt.empty(), 0)
                .map(first -> {
                    try (first) {
                        return make.apply(first);
                    }
                })
                .orElse(null);
    }

    private static Graph create(Graph.Builder graph, boolean reorder) {
        return (reorder ? graph.reorder() : graph).create();
    }

    public final GraphComm createDistGraph(int[] sources, int[] degrees, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return createDistGraph(sources, degrees, destinations, null, info, reorder);
    }

    public final GraphComm createDistGraph(
            int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights, Info info, boolean reorder)
            throws MPIException {
        Graph made = collective("createDistGraph", () -> {
            Graph.Builder graph = Graph.over(all());
            int edge = 0;
            for (int i = 0; i < sources.length; i++) {
                for (int end = edge + degrees[i]; edge < end; edge++) {
                    graph.edge(sources[i], destinations[edge], weights == null ? 1 : weights[edge]);
                }
            }
            return create(graph, reorder);
        });
        return child(new GraphComm(made, null, weights != null));
    }

    public final GraphComm createDistGraphAdjacent(int[] sources, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return child(new GraphComm(
                collective(
                        "createDistGraphAdjacent",
                        () -> create(Graph.over(all()).sources(sources).destinations(destinations), reorder)),
                null,
                false));
    }

    public final GraphComm createDistGraphAdjacent(
            int[] sources, int[] sourceWeights, int[] destinations, int[] destWeights, Info info, boolean reorder)
            throws MPIException {
        Graph made = collective(
                "createDistGraphAdjacent",
                () -> create(
                        Graph.over(all())
                                .sources(sources)
                                .destinations(destinations)
                                .weights(
                                        Arrays.copyOf(sourceWeights, sources.length),
                                        Arrays.copyOf(destWeights, destinations.length)),
                        reorder));
        return child(new GraphComm(made, null, true));
    }

    public final void scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        block(
                "scan",
                BoundCollectives.reduce(
                        Collectives::scan, new Block(sendbuf, count, type), new Block(recvbuf, count, type), op));
    }

    public final Request iScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return begin(
                "iScan",
                BoundCollectives.reduce(
                        Collectives::scan, new Block(sendbuf, count, type), new Block(recvbuf, count, type), op));
    }

    public final void scan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        block("scan", BoundCollectives.reduce(Collectives::scan, null, new Block(buf, count, type), op));
    }

    public final Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return begin("iScan", BoundCollectives.reduce(Collectives::scan, null, new Block(buf, count, type), op));
    }

    public final void exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        block(
                "exScan",
                BoundCollectives.reduce(
                        Collectives::exscan, new Block(sendbuf, count, type), new Block(recvbuf, count, type), op));
    }

    public final Request iExScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return begin(
                "iExScan",
                BoundCollectives.reduce(
                        Collectives::exscan, new Block(sendbuf, count, type), new Block(recvbuf, count, type), op));
    }

    public final void exScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        block("exScan", BoundCollectives.reduce(Collectives::exscan, null, new Block(buf, count, type), op));
    }

    public final Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return begin("iExScan", BoundCollectives.reduce(Collectives::exscan, null, new Block(buf, count, type), op));
    }

    public static String openPort() throws MPIException {
        Session session = Session.current();
        Port port = Errhandler.ofTheWorld().call(MPI.ERR_PORT, session.job::openPort);
        session.ports.put(port.name(), port);
        return port.name();
    }

    public static String openPort(Info info) throws MPIException {
        return openPort();
    }

    public static void closePort(String name) throws MPIException {
        Map<String, Port> ports = Session.current().ports;
        Errhandler.ofTheWorld()
                .call(MPI.ERR_PORT, () -> requireNonNull(ports.remove(name), "this rank has no such port"))
                .close();
    }

    public final Intercomm accept(@Nullable String port, int root) throws MPIException {
        Port own = port == null ? null : Session.current().ports.get(port);
        return meet("accept", MPI.ERR_PORT, all -> all.accept(own, root, NO_LIMIT));
    }

    public final Intercomm accept(@Nullable String port, Info info, int root) throws MPIException {
        return accept(port, root);
    }

    public final Intercomm connect(@Nullable String port, int root) throws MPIException {
        return meet("connect", MPI.ERR_PORT, all -> all.connect(port, root, NO_LIMIT));
    }

    public final Intercomm connect(@Nullable String port, Info info, int root) throws MPIException {
        return connect(port, root);
    }

    private Intercomm meet(String method, int errorClass, Function<Communicator, InterCommunicator> how)
            throws MPIException {
        Communicator all = call(this::all);
        return child(new Intercomm(collective(method, () -> errhandler.call(errorClass, () -> how.apply(all)))));
    }

    public static void publishName(String service, String port) throws MPIException {
        Errhandler.ofTheWorld().run(() -> Session.current().job.publish(service, port));
    }

    public static void publishName(String service, Info info, String port) throws MPIException {
        publishName(service, port);
    }

    public static void unpublishName(String service, String port) throws MPIException {
        Errhandler.ofTheWorld().run(() -> Session.current().job.unpublish(service));
    }

    public static void unpublishName(String service, Info info, String port) throws MPIException {
        unpublishName(service, port);
    }

    public static String lookupName(String service) throws MPIException {
        return Errhandler.ofTheWorld()
                .call(() -> Session.current()
                        .job
                        .lookup(service)
                        .orElseThrow(
                                () -> new MPIException(MPI.ERR_NAME, "no rank of this job has published " + service)));
    }

    public static String lookupName(String service, Info info) throws MPIException {
        return lookupName(service);
    }

    /** The command is {@code java}, and the arguments are its options, a main class and that one's arguments. */
    public final Intercomm spawn(
            String command, String[] argv, int maxprocs, Info info, int root, int @Nullable [] errcodes)
            throws MPIException {
        return spawnMultiple(
                new String[] {command}, new String[][] {argv}, new int[] {maxprocs}, new Info[] {info}, root, errcodes);
    }

    public final Intercomm spawnMultiple(
            String[] commands, String[][] argv, int[] maxprocs, Info[] info, int root, int @Nullable [] errcodes)
            throws MPIException {
        int[] codes = errcodes == null ? new int[0] : errcodes;
        Arrays.fill(codes, MPI.ERR_SPAWN);
        Intercomm children = meet(
                "spawn",
                MPI.ERR_SPAWN,
                all -> JavaCommands.spawn(all, root, () -> JavaCommands.launch(commands, argv, maxprocs, info)));
        Arrays.fill(codes, MPI.SUCCESS);
        return children;
    }
}
