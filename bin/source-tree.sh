# Read by library.sh in a source tree: where the jars are, and how to build them.

runtime=$root/mpj-runtime/target
# The last jar that a build with any JDK writes.
newest=$root/mpj-examples/target/mpj-examples.jar
classpath=$runtime/mpj-runtime.jar:$runtime/lib/*:$newest
mpijava=$root/mpj-compat/mpijava/target/mpj-compat-mpijava.jar
openmpi=$root/mpj-compat/openmpi/target/mpj-compat-openmpi.jar
foreign=$root/mpj-foreign/target/mpj-foreign.jar
cache=$root/target
# Marks a build in which Maven had an older JDK than $java, so that not every launch builds again.
foreign_left_out=$cache/foreign-left-out

is_stale() {
    [ ! -f "$1" ] ||
        [ -n "$(find "$root/pom.xml" "$root"/mpj-*/pom.xml "$root"/mpj-*/src/main "$root"/mpj-compat/*/src/main -newer "$1")" ]
}

foreign_is_stale() {
    [ -n "$foreign" ] && is_stale "$foreign" && is_stale "$foreign_left_out"
}

jars_are_stale() {
    [ ! -d "$runtime/lib" ] || is_stale "$newest" || foreign_is_stale
}

build_jars() {
    command -v mvn >/dev/null || fail "MPJ needs building, but Maven (mvn) is not on the PATH"
    echo "${script##*/}: building MPJ in $root" >&2
    cd "$root"
    mvn --batch-mode --quiet -Dmaven.test.skip -Dmaven.javadoc.skip -Dmaven.source.skip --projects '!mpj-dist' package \
        </dev/null >&2 || fail "the build failed"
    if foreign_is_stale; then
        echo "${script##*/}: Maven left out mpj-foreign; to have it, run mvn package with JDK 22 or later" >&2
        touch "$foreign_left_out"
    fi
}
