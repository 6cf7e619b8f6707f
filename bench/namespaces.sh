# Read by the benchmarks that need several hosts. It runs the calling script again in a network of its own, which has the hosts
# 10.77.0.1 to 10.77.0.3 and reaches nothing else. Needs root.

root=$(cd "$(dirname "$0")/.." && pwd)

if [ -z "${MPJ_BENCH_INSIDE:-}" ]; then
    "$root/bin/mpjrun" --version >/dev/null
    MPJ_BENCH_INSIDE=1 exec unshare --net --mount "$0" "$@"
fi

mount -t tmpfs none /run
ip link set lo up
ip link add net type bridge
ip link set net up
for n in 1 2 3; do
    ip netns add 10.77.0.$n
    ip link add to$n type veth peer name eth0 netns 10.77.0.$n
    ip link set to$n master net up
    ip -n 10.77.0.$n address add 10.77.0.$n/24 dev eth0
    ip -n 10.77.0.$n link set eth0 up
    ip -n 10.77.0.$n link set lo up
done

mpjrun() {
    "$root/bin/mpjrun" --ssh "sh -c 'exec ip netns exec \$0 sh -c \"\$1\"'" "$@"
}
