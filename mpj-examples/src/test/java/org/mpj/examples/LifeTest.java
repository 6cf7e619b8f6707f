package org.mpj.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.examples.life.Rle;
import org.mpj.testing.TestJob;

@Timeout(100)
class LifeTest {
    private static final int HEIGHT = 23;
    private static final int WIDTH = 17;
    private static final int HEADER_BYTES = 24;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"collective", "persistent"})
    void everyRankCountMatchesASequentialRun(String exchange) throws IOException {
        byte[] expected = sequential(play(1, 0), 30);
        assertThat(expected).contains(1);
        for (int ranks : new int[] {1, 2, 4, 6, 9}) {
            assertThat(play(ranks, 30, "--exchange", exchange))
                    .as("%d ranks", ranks)
                    .isEqualTo(expected);
        }
    }

    @Test
    void aRunSavedOnFourRanksResumesOnThree() throws IOException {
        byte[] expected = sequential(play(1, 0), 25);
        play(4, 10);
        assertThat(play(3, 15, "--resume", saved().toString())).isEqualTo(expected);
        assertThat(ByteBuffer.wrap(Files.readAllBytes(saved()))
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .getLong(16))
                .isEqualTo(25);
    }

    /** The tiles meet at row 12 and column 9. The glider starts above and left of there, and moves a cell in 4 steps. */
    @ParameterizedTest
    @ValueSource(strings = {"collective", "persistent"})
    void aGliderCrossesTheCornerWhereFourTilesMeet(String exchange) throws IOException {
        Path glider = Files.writeString(folder.resolve("glider.rle"), "x = 9, y = 9\nbo$2bo$3o!");
        byte[] expected = new byte[HEIGHT * WIDTH];
        for (int[] cell : new int[][] {{0, 1}, {1, 2}, {2, 0}, {2, 1}, {2, 2}}) {
            expected[(7 + 5 + cell[0]) * WIDTH + 4 + 5 + cell[1]] = 1;
        }
        assertThat(play(4, 20, "--pattern", glider.toString(), "--exchange", exchange))
                .isEqualTo(expected);
    }

    @Test
    void thePictureShowsTheLivingCells() throws IOException {
        Path png = folder.resolve("life.png");
        byte[] cells = play(6, 3, "--png", png.toString());
        BufferedImage image = ImageIO.read(png.toFile());
        assertThat(IntStream.range(0, cells.length))
                .allMatch(i -> (image.getRGB(i % WIDTH, i / WIDTH) != -1) == (cells[i] == 1));
    }

    @Test
    void aPatternReadsTheSameHoweverItWasSaved() {
        Set<Long> plain = Rle.centred("x=12,y=3\n12o2$bo!", 3, 12);
        assertThat(plain).hasSize(13).contains(11L, 25L);
        assertThat(Rle.centred(
                        "\uFEFF#N name\r\n\r\nx = 12, y = 3, rule = b3/s23 \r\n12o\r\n2$ b\r\no!\r\nany text", 3, 12))
                .isEqualTo(plain);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "3o!|must start like", "x=3,y=1,rule=B36/S23;3o!|rule=B36/S23", "x=99,y=1;o!|needs --width 99",
                "x=2,y=1;3o!|reaches outside", "x=3,y=2;o$oxo!|in row 2", "x=3,y=1;3o|the final !"
            })
    void aBadPatternIsRefusedWithTheReason(String text, String reason) {
        assertThatThrownBy(() -> Rle.centred(text.replace(';', '\n'), 10, 10)).hasMessageContaining(reason);
    }

    @Test
    void aPlaceThatCannotBeSavedToIsRefusedBeforeTheRun() {
        assertThatThrownBy(() -> play(
                        2,
                        Integer.MAX_VALUE,
                        "--png",
                        folder.resolve("no/life.png").toString()))
                .hasMessageStartingWith("no file can be written at");
    }

    @Test
    void aSavedBoardThatWasCutShortIsRefused() throws IOException {
        play(1, 0);
        Files.write(saved(), Arrays.copyOf(Files.readAllBytes(saved()), 100));
        assertThatThrownBy(() -> play(2, 1, "--resume", saved().toString()))
                .hasMessageContaining("it ends at byte 100");
    }

    private Path saved() {
        return folder.resolve("board");
    }

    private byte[] play(int ranks, int generations, String... options) throws IOException {
        Stream<String> usual = Stream.of(
                "--height=" + HEIGHT, "--width=" + WIDTH, "--generations=" + generations, "--save=" + saved());
        String[] args = Stream.concat(usual, Stream.of(options)).toArray(String[]::new);
        TestJob.of(ranks).strict().run(world -> Life.play(world, args));
        byte[] file = Files.readAllBytes(saved());
        return Arrays.copyOfRange(file, HEADER_BYTES, file.length);
    }

    private static byte[] sequential(byte[] cells, int generations) {
        if (generations == 0) {
            return cells;
        }
        byte[] next = new byte[cells.length];
        for (int i = 0; i < cells.length; i++) {
            int around = -cells[i];
            for (int k = 0; k < 9; k++) {
                around += cells[
                        Math.floorMod(i / WIDTH + k / 3 - 1, HEIGHT) * WIDTH
                                + Math.floorMod(i % WIDTH + k % 3 - 1, WIDTH)];
            }
            next[i] = (byte) (around == 3 || (around == 2 && cells[i] == 1) ? 1 : 0);
        }
        return sequential(next, generations - 1);
    }
}
