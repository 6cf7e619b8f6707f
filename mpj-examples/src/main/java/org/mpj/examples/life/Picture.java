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
    public static void draw(Tile tile, Path path) throws IOException {
        Communicator comm = tile.grid().comm();
        if (comm.rank() != 0) {
            comm.gatherv(tile.interior(), null, 0);
            return;
        }
        byte[] whiteAndBlack = {-1, 0};
        IndexColorModel colours = new IndexColorModel(8, 2, whiteAndBlack, whiteAndBlack, whiteAndBlack);
        BufferedImage image = new BufferedImage(tile.board[1], tile.board[0], BufferedImage.TYPE_BYTE_INDEXED, colours);
        Buf<byte[]> pixels = Buf.of(((DataBufferByte) image.getRaster().getDataBuffer()).getData());
        List<Buf<byte[]>> places = IntStream.range(0, comm.size())
                .mapToObj(rank -> pixels.asOne(tile.placeOf(rank)))
                .toList();
        comm.gatherv(tile.interior(), Blocks.of(places), 0);
        try (OutputStream out = Files.newOutputStream(path)) {
            ImageIO.write(image, "png", out);
        }
    }
}
