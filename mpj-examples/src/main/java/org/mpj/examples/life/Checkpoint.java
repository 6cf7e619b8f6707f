package org.mpj.examples.life;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.io.ParallelFile;
import org.mpj.topology.Cartesian;

/** A saved board: its height, width and generation as little-endian longs, and then a byte for each cell, row by row. */
public final class Checkpoint {
    private static final int HEADER_BYTES = 3 * Long.BYTES;

    private Checkpoint() {}

    /** Collective. An earlier file of this name stays until the new one is whole. */
    public static void save(Board board, Path path) throws IOException {
        Communicator comm = board.grid().comm();
        Path unfinished = Path.of(path + ".part");
        try (ParallelFile file = ParallelFile.open(comm, unfinished, CREATE, TRUNCATE_EXISTING, WRITE)) {
            if (comm.rank() == 0) {
                file.writeAt(0, Buf.of(new long[] {board.height, board.width, board.generation()}));
            }
            file.setView(HEADER_BYTES, board.tile.layout(Datatype.BYTE));
            file.writeAll(board.interior());
            file.sync();
        }
        if (comm.rank() == 0) {
            Files.move(unfinished, path, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    /** Collective. The grid need not be the one that saved the board. */
    public static Board load(Cartesian grid, Path path) {
        try (ParallelFile file = ParallelFile.open(grid.comm(), path)) {
            long[] header = new long[3];
            file.readFullyAll(Buf.of(header));
            int height = (int) header[0];
            int width = (int) header[1];
            if (height != header[0] || width != header[1] || file.size() > HEADER_BYTES + (long) height * width) {
                throw new IllegalArgumentException(path + " is not a saved board");
            }
            Board board = new Board(grid, height, width, header[2]);
            file.setView(HEADER_BYTES, board.tile.layout(Datatype.BYTE));
            file.readFullyAll(board.interior());
            return board;
        }
    }
}
