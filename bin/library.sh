# Read by mpjrun and mpjava, which have set $root. Sets $java, $classpath and, if $wants_archive is set, $archive.
# Builds the source tree first if it is newer than its jars; with MPJ_NO_BUILD set it never does, as inside Maven.

fail() {
    printf '%s: %s\n' "${script##*/}" "$1" >&2
    exit 1
}

# The last thing that a build writes.
examples=$root/mpj-examples/target/mpj-examples.jar
runtime=$root/mpj-runtime/target
# A symbolic link to the builder's process id and host, since making one is atomic.
lock=$root/target/mpjrun.lock

stale() {
    [ ! -f "$examples" ] || [ ! -d "$runtime/lib" ] ||
        [ -n "$(find "$root/pom.xml" "$root"/mpj-*/pom.xml "$root"/mpj-*/src/main "$root"/mpj-compat/*/src/main -newer "$examples")" ]
}

# Loads what a launch needs, and stores those classes in a form that a JVM maps instead of parsing.
# An empty archive records that this JDK could not do so.
record_classes() {
    lists=$root/target/class-lists
    rm -rf "$lists" "$archive" && mkdir "$lists"
    # The recording stays on this host, whatever a scheduler has granted.
    unset SLURM_JOB_NODELIST PBS_NODEFILE
    for transport in auto tcp; do
        "$java" "-XX:DumpLoadedClassList=$lists/%p" -cp "$classpath" org.mpj.runtime.Mpjrun -np 2 --timeout 60 \
            --transport $transport "-XX:DumpLoadedClassList=$lists/%p" org.mpj.examples.SampleSort 100000 || :
    done
    sed 's/ id: .*//' "$lists"/* | awk '!seen[$0]++' >"$lists/all"
    "$java" -Xshare:dump -XX:+UseG1GC "-XX:SharedClassListFile=$lists/all" "-XX:SharedArchiveFile=$lists/archive" \
        -cp "$classpath" && mv "$lists/archive" "$archive" || : >"$archive"
    rm -rf "$lists"
}

can_write() {
    [ -w "$root/target" ] || { [ ! -e "$root/target" ] && [ -w "$root" ]; }
}

archive_is_stale() {
    [ -n "$archive" ] && { [ ! -f "$archive" ] || [ -n "$(find "$examples" -newer "$archive")" ]; }
}

build() (
    mkdir -p "$root/target" && [ -w "$root/target" ] || fail "MPJ needs building, but $root is not writable"
    until ln -s "$$@$(uname -n)" "$lock" 2>/dev/null; do
        if builder=$(readlink "$lock") && [ "${builder#*@}" = "$(uname -n)" ] && ! kill -0 "${builder%%@*}" 2>/dev/null; then
            rm -f "$lock"
        else
            [ -n "${said:-}" ] || echo "${script##*/}: waiting for the build of process $builder, which holds $lock" >&2
            said=yes
            sleep 1
        fi
    done
    trap 'rm -f "$lock"' EXIT
    trap 'exit 130' HUP INT TERM
    if stale; then
        command -v mvn >/dev/null || fail "MPJ needs building, but Maven (mvn) is not on the PATH"
        echo "${script##*/}: building MPJ in $root" >&2
        cd "$root"
        mvn --batch-mode --quiet -DskipTests package </dev/null >&2 || fail "the build failed"
    fi
    if archive_is_stale; then
        record_classes </dev/null >/dev/null 2>&1
    fi
)

java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") ||
    fail "cannot find ${JAVA_HOME:+$JAVA_HOME/bin/}java; install JDK 17 or later, or correct JAVA_HOME"
classpath=$runtime/mpj-runtime.jar:$runtime/lib/*:$examples

# An archive suits one build of one JDK, which the inode of its java stands for.
listing=$(ls -Li -- "$java")
listing=${listing#"${listing%%[0-9]*}"}
archive=${wants_archive:+$root/target/classes-${listing%% *}.jsa}

if [ -z "${MPJ_NO_BUILD:-}" ] && { [ -h "$lock" ] || stale || { can_write && archive_is_stale; }; }; then
    build
fi
if [ ! -s "$archive" ] || archive_is_stale; then
    archive=
fi
