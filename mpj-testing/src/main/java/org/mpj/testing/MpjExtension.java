package org.mpj.testing;

import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Job;
import org.mpj.resilience.Checkpoint;

/** Turns an {@link MpjTest} into its tests. */
final class MpjExtension implements TestTemplateInvocationContextProvider {
    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getTestMethod(), MpjTest.class);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        MpjTest test = AnnotationSupport.findAnnotation(context.getTestMethod(), MpjTest.class)
                .orElseThrow();
        if (test.ranks().length == 0 || test.transport().length == 0 || test.shakes() < 0) {
            throw new ExtensionConfigurationException(
                    "@MpjTest needs a number of ranks and a transport, and no negative number of shakes");
        }
        return IntStream.of(test.ranks())
                .boxed()
                .flatMap(ranks -> Stream.of(test.transport()).map(transport -> job(test, ranks, transport)))
                .flatMap(job -> shaken(job, test))
                .map(OnEveryRank::new);
    }

    private static TestJob job(MpjTest test, int ranks, String transport) {
        TestJob job = TestJob.of(ranks)
                .transport(transport)
                .hosts(test.hosts())
                .kill(test.kill())
                .timeout(Duration.ofSeconds(test.timeoutSeconds()));
        job = test.killWithin() == TestJob.WHOLE_RUN ? job : job.killWithin(test.killWithin());
        job = test.strict() ? job.strict() : job;
        return test.detectDeadlocks() ? job : job.detectDeadlocks(false);
    }

    private static Stream<TestJob> shaken(TestJob job, MpjTest test) {
        if (!job.isInMemory()
                && test.kill().length == 0
                && List.of(test.transport()).contains(TestJob.MEMORY)) {
            return Stream.of(job);
        }
        return test.seeds().length == 0 && test.shakes() == 0
                ? Stream.of(job)
                : LongStream.concat(
                                LongStream.of(test.seeds()),
                                new SplittableRandom().longs(test.shakes(), 0, Integer.MAX_VALUE))
                        .mapToObj(job::seed);
    }

    /** One test. JUnit resolves the arguments, with null for those that each rank has its own of. */
    private record OnEveryRank(TestJob job)
            implements TestTemplateInvocationContext, ParameterResolver, InvocationInterceptor {
        private static final Set<Class<?>> OWN = Set.of(Communicator.class, Comm.class, Job.class, Checkpoint.class);

        @Override
        public String getDisplayName(int invocationIndex) {
            return job.toString();
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(this);
        }

        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return OWN.contains(parameter.getParameter().getType());
        }

        @Override
        public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            if (!context.getTestMethod().equals(Optional.of(parameter.getDeclaringExecutable()))) {
                throw new ParameterResolutionException("only the @MpjTest method runs on the ranks, so "
                        + parameter.getDeclaringExecutable().getName() + " cannot have a "
                        + parameter.getParameter().getType().getSimpleName());
            }
            return null;
        }

        @Override
        public void interceptTestTemplateMethod(
                Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
                throws IOException {
            invocation.skip();
            if (!List.of(call.getExecutable().getParameterTypes()).contains(Checkpoint.class)) {
                job.run(world -> invoke(call, world, null));
                return;
            }
            Path directory = Files.createTempDirectory("mpj-checkpoints");
            try (Closeable unused = () -> deleteTree(directory)) {
                job.run(directory, (world, checkpoint) -> invoke(call, world, checkpoint));
            }
        }

        private static void invoke(
                ReflectiveInvocationContext<Method> call, Communicator world, @Nullable Checkpoint checkpoint) {
            Class<?>[] types = call.getExecutable().getParameterTypes();
            @Nullable Object[] arguments = call.getArguments().toArray();
            for (int i = 0; i < types.length; i++) {
                if (types[i] == Checkpoint.class) {
                    arguments[i] = checkpoint;
                } else if (OWN.contains(types[i])) {
                    arguments[i] = types[i] == Job.class ? world.job() : world;
                }
            }
            ReflectionSupport.invokeMethod(
                    call.getExecutable(), call.getTarget().orElse(null), arguments);
        }

        private static void deleteTree(Path directory) throws IOException {
            try (Stream<Path> tree = Files.walk(directory)) {
                for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }
}
