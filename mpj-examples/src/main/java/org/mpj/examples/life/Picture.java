package org.mpj.examples.life;

import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.awt.image.IndexColorModel;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Communicator;

/** Draws the board, with a pixel for each cell. */
public final class Picture {
    private Picture() {}

    /** Collective. The tiles are gathered straight into their places in rank 0's image. */
    public static void draw(Board board, Path path) throws IOException {
        Communicator comm = board.grid().comm();
        int[][] starts = new int[comm.size()][2];
        int[][] sizes = new int[comm.size()][2];
        comm.gather(Buf.of(board.tile.start()), Buf.of(starts), 0);
        comm.gather(Buf.of(board.tile.size()), Buf.of(sizes), 0);
        if (comm.rank() != 0) {
            comm.gatherv(board.interior(), null, 0);
            return;
        }
        byte[] whiteAndBlack = {-1, 0};
        IndexColorModel colours = new IndexColorModel(8, 2, whiteAndBlack, whiteAndBlack, whiteAndBlack);
        BufferedImage image = new BufferedImage(board.width, board.height, BufferedImage.TYPE_BYTE_INDEXED, colours);
        Buf<byte[]> pixels = Buf.of(((DataBufferByte) image.getRaster().getDataBuffer()).getData())
                .shaped(board.height, board.width);
        List<Buf<byte[]>> places = IntStream.range(0, comm.size())
                .mapToObj(rank -> pixels.box(starts[rank], sizes[rank]))
                .toList();
        comm.gatherv(board.interior(), Blocks.of(places), 0);
        try (OutputStream out = Files.newOutputStream(path)) {
            ImageIO.write(image, "png", out);
        }
    }
}
