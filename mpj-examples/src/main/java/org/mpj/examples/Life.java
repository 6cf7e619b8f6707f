package org.mpj.examples;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.PersistentRequest;
import org.mpj.examples.life.Board;
import org.mpj.examples.life.Checkpoint;
import org.mpj.examples.life.Picture;
import org.mpj.examples.life.Rle;
import org.mpj.topology.Cartesian;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Conway's Game of Life on a torus, cut into one tile for each rank. Run it with {@code --help} for the options. */
@Command(
        name = "Life",
        description = "Conway's Game of Life on a torus.",
        sortOptions = false,
        showDefaultValues = true)
public final class Life {
    private static final int REPORTS = 10;

    private enum Exchange {
        COLLECTIVE,
        PERSISTENT
    }

    @Option(names = "--width", description = "Columns of cells.")
    private int width = 512;

    @Option(names = "--height", description = "Rows of cells.")
    private int height = 512;

    @Option(names = "--generations", description = "How many to compute.")
    private int generations = 200;

    @Option(names = "--exchange", description = "How halos travel: collective or persistent.")
    private Exchange exchange = Exchange.COLLECTIVE;

    @Option(names = "--seed", description = "Of the random start.")
    private long seed = 1;

    @Option(
            names = "--pattern",
            paramLabel = "FILE",
            description = "Start from this RLE pattern instead, in the middle.")
    private @Nullable Path pattern;

    @Option(names = "--resume", paramLabel = "FILE", description = "Start from a saved run instead, at its size.")
    private @Nullable Path resume;

    @Option(names = "--save", paramLabel = "FILE", description = "Save the last generation.")
    private @Nullable Path save;

    @Option(names = "--png", paramLabel = "FILE", description = "Draw the last generation.")
    private @Nullable Path png;

    @Option(names = "--help", usageHelp = true, description = "Print this help.")
    private boolean help;

    private Life() {}

    /** Joins the job and plays. */
    public static void main(String[] args) {
        Mpj.run(world -> {
            try {
                play(world, args);
            } catch (CommandLine.ParameterException | IllegalArgumentException e) { // every rank gets these
                if (world.rank() == 0) {
                    System.err.println("Life: " + e.getMessage() + "; see --help");
                    world.job().abort(2);
                }
            }
        });
    }

    static void play(Communicator world, String... args) throws IOException {
        Life life = new Life();
        CommandLine parser = new CommandLine(life).setCaseInsensitiveEnumValuesAllowed(true);
        parser.parseArgs(args);
        if (!life.help) {
            life.play(world);
        } else if (world.rank() == 0) {
            parser.usage(System.out);
        }
    }

    private void play(Communicator world) throws IOException {
        if (generations < 0 || (pattern != null && resume != null)) {
            throw new IllegalArgumentException(
                    "give 0 or more --generations, and at most one of --pattern and --resume");
        }
        for (Path output : Stream.of(save, png).filter(Objects::nonNull).toList()) {
            boolean fit = Files.isWritable(output.toAbsolutePath().resolveSibling("")) && !Files.isDirectory(output);
            if (!world.bcast(fit, 0)) {
                throw new IllegalArgumentException("no file can be written at " + output);
            }
        }
        try (Cartesian grid =
                Cartesian.over(world).dims(0, 0).periodic(true, true).reorder().create()) {
            Board board = firstBoard(grid);
            evolve(board);
            if (save != null) {
                Checkpoint.save(board, save);
            }
            if (png != null) {
                Picture.draw(board, png);
            }
        }
    }

    private Board firstBoard(Cartesian grid) throws IOException {
        if (resume != null) {
            return Checkpoint.load(grid, resume);
        }
        Board board = new Board(grid, height, width, 0);
        if (pattern == null) {
            board.fill(cell -> new SplittableRandom(seed * 31 + cell * 0x2545F4914F6CDD1DL).nextInt(3) == 0);
        } else {
            Communicator comm = grid.comm();
            String text = comm.rank() == 0 ? new String(Files.readAllBytes(pattern), StandardCharsets.UTF_8) : null;
            board.fill(Rle.centred(comm.objects(Codec.utf8()).bcast(text, 0), height, width)::contains);
        }
        return board;
    }

    private void evolve(Board board) {
        Cartesian grid = board.grid();
        PersistentRequest halo = exchange == Exchange.PERSISTENT ? grid.haloInit(board.field(), 1) : null;
        for (int left = generations; ; left--) {
            if (left % Math.max(1, generations / REPORTS) == 0) {
                grid.comm()
                        .reduce(board.population(), Op.SUM, 0)
                        .ifPresent(alive ->
                                System.out.println("generation " + board.generation() + ": " + alive + " alive"));
            }
            if (left == 0) {
                return;
            }
            if (halo == null) {
                grid.exchangeHalo(board.field(), 1);
            } else {
                halo.start();
                halo.await();
            }
            board.step();
        }
    }
}
