package org.mpj;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link Codec#of} on records of other modules and class loaders. */
class CodecLoadingTest {
    @TempDir
    static Path classes;

    @BeforeAll
    static void compile(@TempDir Path sources) throws IOException {
        Path module = Files.writeString(sources.resolve("module-info.java"), "module app { exports app.data; }");
        Path records = Files.writeString(
                sources.resolve("Records.java"),
                "package app.data; record Point(int x, Point next) {} " + doubles("Widest", 126)
                        + doubles("TooWide", 127));
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(
                                System.out,
                                System.err,
                                "-proc:none",
                                "-d",
                                classes.toString(),
                                module.toString(),
                                records.toString()))
                .isZero();
    }

    private static String doubles(String name, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "double d" + i)
                .collect(Collectors.joining(",", "record " + name + "(", ") {}"));
    }

    private static URLClassLoader loader(Path path, ClassLoader parent) throws IOException {
        return new URLClassLoader(new URL[] {path.toUri().toURL()}, parent);
    }

    /** Decodes a record whose bytes are all zero, and encodes it again. */
    private static <T> void assertWorks(Class<T> type, int bodyBytes) throws IOException {
        Codec<T> codec = Codec.of(type);
        long fingerprint = ~ByteBuffer.wrap(codec.encode(null)).getLong();
        byte[] bytes =
                ByteBuffer.allocate(Long.BYTES + bodyBytes).putLong(fingerprint).array();
        assertThat(codec.encode(codec.decode(ByteBuffer.wrap(bytes)))).isEqualTo(bytes);
    }

    private static void assertCollected(WeakReference<ClassLoader> loader) {
        for (int tries = 0; tries < 10 && !loader.refersTo(null); tries++) {
            System.gc();
        }
        assertThat(loader.get()).isNull();
    }

    @Test
    void aModuleIsToldWhatToOpen() throws Exception {
        Configuration configuration =
                ModuleLayer.boot().configuration().resolve(ModuleFinder.of(classes), ModuleFinder.of(), Set.of("app"));
        ModuleLayer.Controller layer =
                ModuleLayer.defineModulesWithOneLoader(configuration, List.of(ModuleLayer.boot()), null);
        Class<?> point = layer.layer().findLoader("app").loadClass("app.data.Point");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codec.of(point))
                .withMessageContainingAll("add \"opens app.data;\"", "--add-opens app/app.data=ALL-UNNAMED");

        layer.addOpens(point.getModule(), "app.data", Codec.class.getModule());
        assertWorks(point, Integer.BYTES + 1);
    }

    @Test
    void aRecordMayBeAlmostAsWideAsJavaAllows() throws Exception {
        try (URLClassLoader loader = loader(classes, null)) {
            assertWorks(loader.loadClass("app.data.Widest"), 126 * Double.BYTES);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Codec.of(loader.loadClass("app.data.TooWide")))
                    .withMessageContaining("more than 252 components");
        }
    }

    @Test
    void theLibraryKeepsNoRecordsLoaderAlive() throws Exception {
        assertCollected(useARecordOfItsOwnLoader());
    }

    private static WeakReference<ClassLoader> useARecordOfItsOwnLoader() throws Exception {
        try (URLClassLoader loader = loader(classes, Codec.class.getClassLoader())) {
            assertWorks(loader.loadClass("app.data.Point"), Integer.BYTES + 1);
            return new WeakReference<>(loader);
        }
    }

    @Test
    void theJdkKeepsNoLoaderOfTheLibraryAlive() throws Exception {
        assertCollected(useALibraryOfItsOwnLoader());
    }

    private static WeakReference<ClassLoader> useALibraryOfItsOwnLoader() throws Exception {
        try (URLClassLoader loader = loader(Path.of("target/classes"), null)) {
            loader.loadClass(Codec.class.getName()).getMethod("of", Class.class).invoke(null, String.class);
            return new WeakReference<>(loader);
        }
    }
}
