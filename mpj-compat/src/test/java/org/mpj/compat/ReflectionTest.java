package org.mpj.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import mpi.MPI;
import org.junit.jupiter.api.Test;

/** Scripting languages on the JVM reach an API by reflection, which refuses a member whose declaring class is not public. */
class ReflectionTest {
    @Test
    void everyPublicMemberIsDeclaredByAPublicClass() throws Exception {
        List<Member> members = new ArrayList<>();
        try (Stream<Path> files =
                Files.list(Path.of(MPI.class.getResource("MPI.class").toURI()).getParent())) {
            for (Path file : files.toList()) {
                Class<?> type =
                        Class.forName("mpi." + file.getFileName().toString().replace(".class", ""));
                if (isPublic(type)) {
                    members.addAll(List.of(type.getFields()));
                    members.addAll(List.of(type.getMethods()));
                }
            }
        }
        assertThat(members).contains(MPI.class.getField("ANY_SOURCE"));
        assertThat(members)
                .filteredOn(member -> !isPublic(member.getDeclaringClass()))
                .isEmpty();
    }

    private static boolean isPublic(Class<?> type) {
        return Modifier.isPublic(type.getModifiers())
                && (type.getEnclosingClass() == null || isPublic(type.getEnclosingClass()));
    }
}
