package org.mpj.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

/** Every promised type and member has a comment, or overrides one that has. */
class JavadocIT {
    private final List<String> documented = new ArrayList<>();
    private final List<String> bare = new ArrayList<>();

    @Test
    void nothingPromisedIsLeftBare() throws IOException {
        List<Path> sources = new ArrayList<>();
        for (String module : List.of("core", "resilience", "rma", "topology", "testing")) {
            sources.addAll(Shell.files("mpj-" + module + "/src/main/java/org", ".java"));
        }
        if (Shell.HAS_FOREIGN) {
            sources.addAll(Shell.files("mpj-foreign/src/main/java/org", ".java"));
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            JavacTask task = (JavacTask)
                    compiler.getTask(null, files, null, null, null, files.getJavaFileObjectsFromPaths(sources));
            for (CompilationUnitTree unit : task.parse()) {
                if (PromiseIT.PACKAGES.contains(unit.getPackageName().toString())) {
                    unit.getTypeDecls()
                            .forEach(type ->
                                    visit(Trees.instance(task), new TreePath(new TreePath(unit), type), "", false));
                }
            }
        }
        assertThat(documented).contains(".Comm.send", ".SendMode.BUFFERED", ".Cartesian.Builder.dims");
        assertThat(documented.contains(".Segments.buf")).isEqualTo(Shell.HAS_FOREIGN);
        assertThat(bare).isEmpty();
    }

    private void visit(Trees trees, TreePath path, String owner, boolean inInterface) {
        ModifiersTree modifiers;
        String name;
        if (path.getLeaf() instanceof ClassTree type) {
            modifiers = type.getModifiers();
            name = owner + "." + type.getSimpleName();
        } else if (path.getLeaf() instanceof MethodTree method) {
            modifiers = method.getModifiers();
            name = owner + "." + method.getName();
        } else if (path.getLeaf() instanceof VariableTree field) {
            modifiers = field.getModifiers();
            name = owner + "." + field.getName();
        } else {
            return;
        }
        if (inInterface
                ? modifiers.getFlags().contains(Modifier.PRIVATE)
                : !modifiers.getFlags().contains(Modifier.PUBLIC)) {
            return;
        }
        (trees.getDocComment(path) != null || modifiers.toString().contains("@Override") ? documented : bare).add(name);
        if (path.getLeaf() instanceof ClassTree type) {
            boolean isInterface = type.getKind() == Tree.Kind.INTERFACE || type.getKind() == Tree.Kind.ANNOTATION_TYPE;
            type.getMembers().forEach(member -> visit(trees, new TreePath(path, member), name, isInterface));
        }
    }
}
