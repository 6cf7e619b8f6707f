package org.mpj.runtime.instrument;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.profile.JvmProfile;
import org.mpj.internal.profile.Profiler;
import org.mpj.internal.report.CallLocation;
import org.slf4j.LoggerFactory;

/**
 * Rewrites the program's classes as they are loaded. A walk of the stack would find a call's line too, but it takes many times as
 * long as a short message, and cannot tell where a call of several steps begins and ends.
 */
public final class ProfilingAgent implements ClassFileTransformer {
    private final Instrumentation instrumentation;
    private final Wrappers wrappers;

    private ProfilingAgent(Instrumentation instrumentation, JvmProfile profile) {
        this.instrumentation = instrumentation;
        this.wrappers = new Wrappers(profile);
    }

    /** The jar for {@code -javaagent}. It has only a manifest, since this class is on a rank's class path. */
    public static byte[] jar() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
            ZipEntry manifest = new ZipEntry(JarFile.MANIFEST_NAME);
            manifest.setTime(0); // so that all ranks of a host get the same bytes, and share one file
            jar.putNextEntry(manifest);
            jar.write(("Premain-Class: " + ProfilingAgent.class.getName() + "\n").getBytes(ISO_8859_1));
        }
        return bytes.toByteArray();
    }

    public static void premain(@Nullable String arguments, Instrumentation instrumentation) {
        // Loads the class that transform needs for every class. Its own loading must not come to transform.
        CallLocation.isOfTheLibrary(ProfilingAgent.class.getName());
        instrumentation.addTransformer(new ProfilingAgent(instrumentation, requireNonNull(Profiler.JVM)));
    }

    @Override
    public byte @Nullable [] transform(
            Module module,
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] classFile) {
        if (loader == null
                || name == null
                || CallLocation.isOfTheLibrary(name.replace('/', '.'))
                || !namesMpj(classFile)) {
            return null;
        }
        try {
            byte[] rewritten = CallSiteRewriter.rewrite(classFile, wrappers);
            Module own = Wrappers.class.getModule();
            if (rewritten != null && (module.isNamed() || own.isNamed())) {
                Map<String, Set<Module>> export = Map.of(Wrappers.class.getPackageName(), Set.of(module));
                instrumentation.redefineModule(own, Set.of(), export, Map.of(), Set.of(), Map.of());
                instrumentation.redefineModule(module, Set.of(own), Map.of(), Map.of(), Set.of(), Map.of());
            }
            return rewritten;
        } catch (RuntimeException e) { // the JVM would swallow it
            LoggerFactory.getLogger(Profiler.class)
                    .warn(
                            "the profile finds the calls of {} more slowly, and counts their steps: {}",
                            name,
                            e.toString());
            return null;
        }
    }

    /** Saves parsing the classes of other libraries. */
    private static boolean namesMpj(byte[] classFile) {
        String text = new String(classFile, ISO_8859_1);
        return text.contains("org/mpj/") || text.contains("mpi/");
    }
}
