# Read by library.sh in a source tree: where the jars are, and how to build them.

runtime=$root/mpj-runtime/target
# The last jar that a build writes.
newest=$root/mpj-examples/target/mpj-examples.jar
classpath=$runtime/mpj-runtime.jar:$runtime/lib/*:$newest
mpijava=$root/mpj-compat/mpijava/target/mpj-compat-mpijava.jar
openmpi=$root/mpj-compat/openmpi/target/mpj-compat-openmpi.jar
cache=$root/target

jars_are_stale() {
    [ ! -f "$newest" ] || [ ! -d "$runtime/lib" ] ||
        [ -n "$(find "$root/pom.xml" "$root"/mpj-*/pom.xml "$root"/mpj-*/src/main "$root"/mpj-compat/*/src/main -newer "$newest")" ]
}

build_jars() {
    command -v mvn >/dev/null || fail "MPJ needs building, but Maven (mvn) is not on the PATH"
    echo "${script##*/}: building MPJ in $root" >&2
    cd "$root"
    mvn --batch-mode --quiet -Dmaven.test.skip -Dmaven.javadoc.skip -Dmaven.source.skip --projects '!mpj-dist' package \
        </dev/null >&2 || fail "the build failed"
}
