"""What the commands in bench share: how jobs start, on loopback only, and how their figures are printed."""
import os
import statistics
import subprocess
from pathlib import Path

BENCH = Path(__file__).resolve().parent
MPJRUN = str(BENCH.parent / "bin" / "mpjrun")
TRANSPORTS = ["shm", "tcp"]


def library():
    """MPJ's class path. The library is built first if it is stale."""
    return subprocess.run([MPJRUN, "--print-classpath"], text=True, stdout=subprocess.PIPE, check=True).stdout.strip()


def compile_c(implementation, source, program):
    subprocess.run([f"mpicc.{implementation}", "-O2", "-w", "-o", program, source, "-lm"], check=True)


def compile_java(classpath, folder, *sources):
    """The classes run on every JDK that MPJ supports, whichever javac is on the PATH."""
    subprocess.run(["javac", "--release", "17", "-cp", classpath, "-d", folder, *sources], check=True)


def open_mpi(ranks, transport):
    btl, osc = {"shm": ("vader", "sm"), "tcp": ("tcp", "pt2pt")}[transport]
    return ["mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "-np", str(ranks), "--mca", "pml", "ob1", "--mca", "osc", osc,
            "--mca", "btl", f"self,{btl}", "--mca", "btl_tcp_if_include", "lo", "--mca", "oob_tcp_if_include", "lo"]


def mpiexec(ranks):
    """MPICH's launcher."""
    return ["mpiexec.mpich", "-iface", "lo", "-np", str(ranks)]


def mpjrun(ranks, transport):
    return [MPJRUN, "-np", str(ranks), "--transport", transport]


def on_jdk(home, command):
    return ["env", f"JAVA_HOME={home}", *command]


def limited(command):
    """Ends a job that hangs."""
    return ["timeout", "--kill-after", "5", "400", *command]


def processes_in(session):
    """The live processes of a session, as process id to rank, or to None for one that is no rank."""
    found = {}
    for name in filter(str.isdigit, os.listdir("/proc")):
        try:
            if os.getsid(int(name)) == session and (environment := Path("/proc", name, "environ").read_bytes()):
                ranks = [variable for variable in environment.split(b"\0") if variable.startswith(b"MPJ_RANK=")]
                found[int(name)] = int(ranks[0].removeprefix(b"MPJ_RANK=")) if ranks else None
        except OSError:
            pass  # it has just ended
    return found


def print_header(title, columns):
    """Begins a Markdown table."""
    print(f"\n{title}\n")
    print_row(columns)
    print("|---" * len(columns) + "|", flush=True)


def print_row(cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def summary(name, ratios):
    return f"{name}: geometric mean {statistics.geometric_mean(ratios):.2f}, worst row {max(ratios):.2f}"
