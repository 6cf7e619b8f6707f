"""Prints the seconds that mpi4py's MPIPoolExecutor.map takes for empty tasks. The arguments are their number and the chunksize."""
import sys
import time

from mpi4py.futures import MPIPoolExecutor


def empty(task):
    return task


if __name__ == "__main__":
    tasks = list(range(int(sys.argv[1])))
    with MPIPoolExecutor() as executor:
        executor.submit(empty, 0).result()  # the workers have started, as MPJ's ranks have
        start = time.perf_counter()
        results = list(executor.map(empty, tasks, chunksize=int(sys.argv[2])))
        seconds = time.perf_counter() - start
    assert results == tasks
    print(seconds)
