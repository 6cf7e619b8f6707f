# Read by mpjrun and mpjava, which have set $root to an unpacked archive or a source tree. Sets $java, $classpath, $mpijava,
# $openmpi and, if $wants_classes is set and there is one, $classes: the class-data archive.

fail() {
    printf '%s: %s\n' "${script##*/}" "$1" >&2
    exit 1
}

java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") ||
    fail "cannot find ${JAVA_HOME:+$JAVA_HOME/bin/}java; install JDK 17 or later, or correct JAVA_HOME"

# The JVM is asked for its build, since $java may be a shim that chooses a JDK. It answers before it starts up.
jvm_build=$(
    unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
    "$java" -Xinternalversion </dev/null 2>/dev/null || :
)
# A JVM for Windows, as under Git Bash or Cygwin, takes neither this shell's paths nor its separator.
case $jvm_build in
    *' for windows-'*) fail "on Windows, run bin/${script##*/}.cmd of the archive, which mvn package makes in mpj-dist/target" ;;
esac

if [ -f "$root/bin/source-tree.sh" ]; then
    . "$root/bin/source-tree.sh"
else
    # Sorted, since stored classes suit one order of the jars, and the JVM expands lib/* in the file system's order.
    classpath=$(LC_ALL=C; printf '%s:' "$root"/lib/*.jar)
    classpath=${classpath%:}
    newest=$root/lib/mpj-core.jar
    mpijava=$root/lib/api/mpj-compat-mpijava.jar
    openmpi=$root/lib/api/mpj-compat-openmpi.jar
    foreign=$root/lib/java22/mpj-foreign.jar
    cache=$root/cache
    jars_are_stale() { false; }
fi
# mpj-foreign is for Java 22 and later.
case $jvm_build in
    *'VM ('2[2-9]* | *'VM ('[3-9][0-9]*) ;;
    *) foreign= ;;
esac
# A symbolic link to the builder's process id and host, since making one is atomic.
lock=$cache/mpjrun.lock

# Loads what a launch needs, and stores those classes in a form that a JVM maps instead of parsing.
# An empty file records that this JDK could not do so.
record_classes() {
    lists=$cache/class-lists
    rm -rf "$lists" "$classes" "$classes.tls" && mkdir "$lists"
    # The recording stays on this host, whatever a scheduler has granted. Later runs may have other JVM options.
    unset SLURM_JOB_NODELIST PBS_NODEFILE LSB_MCPU_HOSTS LSB_DJOB_HOSTFILE PE_HOSTFILE K_MPI_JOB_ROLE
    unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
    listed="-XX:DumpLoadedClassList=$lists/jvm-%p"
    launch() { "$java" "$listed" -cp "$classpath" org.mpj.runtime.Mpjrun --interface 127.0.0.0/8 "$@" || :; }
    launch --timeout 60 "$listed" -np 2 org.mpj.examples.SampleSort 100000
    launch --timeout 60 "$listed" -np 2 --transport tcp org.mpj.examples.SampleSort 100000
    launch --timeout 60 "$listed" -np 2 org.mpj.examples.TaskFarm 100000
    cat "$lists"/jvm-* >"$lists/one-host" || :
    # A link through a relay is like one between hosts, and so loads Netty and TLS. Those get an archive of their own,
    # since a larger one starts more slowly.
    (umask 077 && : >"$cache/address")
    launch --server 2 --join-timeout 30 >"$cache/address" &
    launch --client 0 "$cache/address" --timeout 60 "$listed" -np 1 --relay org.mpj.examples.SampleSort 100000 &
    launch --client 1 "$cache/address" --timeout 60 "$listed" -np 1 org.mpj.examples.SampleSort 100000
    wait
    rm "$cache/address"
    store_classes "$classes.tls" "$lists"/jvm-*
    store_classes "$classes" "$lists/one-host"
    rm -rf "$lists"
}

# Its arguments are the archive, and the lists of classes.
store_classes() {
    archive=$1
    shift
    sed 's/ id: .*//' "$@" | awk '!seen[$0]++' >"$lists/all"
    "$java" -Xshare:dump -XX:+UseG1GC "-XX:SharedClassListFile=$lists/all" "-XX:SharedArchiveFile=$lists/classes" \
        -cp "$classpath" && mv "$lists/classes" "$archive" || : >"$archive"
}

# Called after any build, which may have made the jar.
add_foreign() {
    [ ! -f "$foreign" ] || classpath=$classpath:$foreign
}

can_write() {
    [ -w "$cache" ] || { [ ! -e "$cache" ] && [ -w "$root" ]; }
}

classes_are_stale() {
    [ -n "$classes" ] &&
        { [ ! -f "$classes" ] || [ -n "$(find "$newest" ${foreign:+"$foreign"} -newer "$classes" 2>/dev/null)" ]; }
}

build() (
    mkdir -p "$cache" && [ -w "$cache" ] || fail "MPJ needs building, but $root is not writable"
    until ln -s "$$@$(uname -n)" "$lock" 2>/dev/null; do
        if builder=$(readlink "$lock") && [ "${builder#*@}" = "$(uname -n)" ] && ! kill -0 "${builder%%@*}" 2>/dev/null; then
            rm -f "$lock"
        elif [ "${builder#*@}" != "$(uname -n)" ] && ! jars_are_stale; then
            exit 0 # Whether that builder lives cannot be told from here, and stored classes only save time.
        else
            [ -n "${said:-}" ] || echo "${script##*/}: waiting for the build of process $builder, which holds $lock" >&2
            said=yes
            sleep 1
        fi
    done
    trap 'rm -f "$lock"' EXIT
    trap 'exit 130' HUP INT TERM
    if jars_are_stale; then
        build_jars
    fi
    if classes_are_stale; then
        add_foreign
        record_classes </dev/null >/dev/null 2>&1
    fi
)

# Stored classes suit one build of one JDK, and one place of the jars.
classes=
if [ -n "${wants_classes:-}" ]; then
    key=$(printf '%s\n' "$jvm_build" "$java $root" | cksum)
    classes=$cache/classes-${key%% *}.jsa
fi

if [ -z "${MPJ_NO_BUILD:-}" ] && { jars_are_stale || { can_write && { [ -h "$lock" ] || classes_are_stale; }; }; }; then
    build
fi
add_foreign
if [ ! -s "$classes" ] || classes_are_stale; then
    classes=
fi
