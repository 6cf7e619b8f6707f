/* The kernels of org.mpj.examples.Benchmark, for an MPI in C. Each argument is "kernel=bytes,bytes,...". */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PAGE 4096
#define WORLD MPI_COMM_WORLD
#define IS(name) (strcmp(kernel, name) == 0)

enum Kind { PINGPONG, COLUMN, STREAM, BARRIER, BCAST, GATHER, ALLREDUCE, ALLGATHER, ALLTOALLV,
            PUT, GET, ACCUMULATE, FETCHADD, FENCE };

struct Trial {
  enum Kind kind;
  int rank, ranks, bytes, root;
  char *source, *target;
  int *lengths, *starts;
  MPI_Datatype ball;
  MPI_Win window; /* for the kinds from PUT on */
};

static void bounce(struct Trial *t) {
  for (int sender = 0; sender < 2 && t->rank < 2; sender++) {
    if (t->rank == sender) MPI_Send(t->target, 1, t->ball, 1 - sender, 0, WORLD);
    else MPI_Recv(t->target, 1, t->ball, sender, 0, WORLD, MPI_STATUS_IGNORE);
  }
}

static void flood(struct Trial *t) {
  MPI_Request pending[64];
  if (t->rank == 0) {
    for (int i = 0; i < 64; i++) MPI_Isend(t->source, t->bytes, MPI_BYTE, 1, 0, WORLD, pending + i);
    MPI_Waitall(64, pending, MPI_STATUSES_IGNORE);
    MPI_Recv(NULL, 0, MPI_BYTE, 1, 1, WORLD, MPI_STATUS_IGNORE);
  } else if (t->rank == 1) {
    for (int i = 0; i < 64; i++) MPI_Irecv(t->target, t->bytes, MPI_BYTE, 0, 0, WORLD, pending + i);
    MPI_Waitall(64, pending, MPI_STATUSES_IGNORE);
    MPI_Send(NULL, 0, MPI_BYTE, 0, 1, WORLD);
  }
}

/* One call of rank 0 on rank 1's part. With its flush, it is what a blocking call is in MPJ. */
static void one_sided(struct Trial *t) {
  int n = t->bytes;
  if (t->rank != 0) return;
  if (t->kind == PUT) MPI_Put(t->source, n, MPI_BYTE, 1, 0, n, MPI_BYTE, t->window);
  else if (t->kind == GET) MPI_Get(t->target, n, MPI_BYTE, 1, 0, n, MPI_BYTE, t->window);
  else if (t->kind == FETCHADD) MPI_Fetch_and_op(t->source, t->target, MPI_INT64_T, 1, 0, MPI_SUM, t->window);
  else MPI_Accumulate(t->source, n / 8, MPI_DOUBLE, 1, 0, n / 8, MPI_DOUBLE, MPI_SUM, t->window);
  MPI_Win_flush(1, t->window);
}

static void open_window(struct Trial *t) {
  char *part;
  int bytes = t->kind == FETCHADD ? 8 : t->bytes;
  MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, WORLD, &part, &t->window);
  memset(part, 0, bytes);
  if (t->kind == FENCE) MPI_Win_fence(0, t->window);
  else MPI_Win_lock_all(0, t->window);
}

static void close_window(struct Trial *t) {
  if (t->kind != FENCE) MPI_Win_unlock_all(t->window);
  MPI_Win_free(&t->window);
}

static int next_root(struct Trial *t) { return t->root = (t->root + 1) % t->ranks; }

static void call(struct Trial *t) {
  int n = t->bytes;
  switch (t->kind) {
    case PINGPONG:
    case COLUMN: bounce(t); break;
    case STREAM: flood(t); break;
    case BARRIER: MPI_Barrier(WORLD); break;
    case BCAST:
      next_root(t);
      MPI_Bcast(t->root == t->rank ? t->source : t->target, n, MPI_BYTE, t->root, WORLD);
      break;
    case GATHER: MPI_Gather(t->source, n, MPI_BYTE, t->target, n, MPI_BYTE, next_root(t), WORLD); break;
    case ALLREDUCE: MPI_Allreduce(t->source, t->target, n / 8, MPI_DOUBLE, MPI_SUM, WORLD); break;
    case ALLGATHER: MPI_Allgather(t->source, n, MPI_BYTE, t->target, n, MPI_BYTE, WORLD); break;
    case ALLTOALLV:
      MPI_Alltoallv(t->source, t->lengths, t->starts, MPI_BYTE, t->target, t->lengths, t->starts, MPI_BYTE, WORLD);
      break;
    case PUT:
    case GET:
    case ACCUMULATE:
    case FETCHADD: one_sided(t); break;
    case FENCE:
      MPI_Put(t->source, n, MPI_BYTE, (t->rank + 1) % t->ranks, 0, n, MPI_BYTE, t->window);
      MPI_Win_fence(0, t->window);
  }
}

/* The slowest rank's time for this many calls. */
static double timed(struct Trial *t, long calls) {
  MPI_Barrier(WORLD);
  double seconds = -MPI_Wtime();
  while (calls-- > 0) call(t);
  seconds += MPI_Wtime();
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, WORLD);
  return seconds;
}

/* Between buffers whose offsets in a page differ by a few bytes, as malloc's do, memcpy can be several times slower. */
static char *pages(size_t bytes) {
  size_t whole = (bytes / PAGE + 1) * PAGE;
  return memset(aligned_alloc(PAGE, whole), 1, whole);
}

static void report(const char *kernel, int bytes) {
  struct Trial t = {.bytes = bytes};
  t.kind = IS("pingpong") ? PINGPONG : IS("column") ? COLUMN : IS("stream") ? STREAM : IS("barrier") ? BARRIER
         : IS("bcast") ? BCAST : IS("gather") ? GATHER : IS("allreduce") ? ALLREDUCE
         : IS("allgather") ? ALLGATHER : IS("put") ? PUT : IS("get") ? GET : IS("accumulate") ? ACCUMULATE
         : IS("fetchadd") ? FETCHADD : IS("fence") ? FENCE : ALLTOALLV;
  MPI_Comm_rank(WORLD, &t.rank);
  MPI_Comm_size(WORLD, &t.ranks);
  size_t room = (size_t)bytes * (t.kind == COLUMN ? 512 : t.ranks);
  t.source = pages(room);
  t.target = pages(room);
  t.lengths = malloc(t.ranks * sizeof(int));
  t.starts = malloc(t.ranks * sizeof(int));
  for (int i = 0; i < t.ranks; i++) {
    t.lengths[i] = bytes;
    t.starts[i] = i * bytes;
  }
  if (t.kind == COLUMN) MPI_Type_vector(bytes / 8, 1, 512, MPI_DOUBLE, &t.ball);
  else MPI_Type_contiguous(bytes, MPI_BYTE, &t.ball);
  MPI_Type_commit(&t.ball);
  if (t.kind >= PUT) open_window(&t);

  long calls = 2;
  while (timed(&t, calls) < 0.03) calls *= 2;
  double least = timed(&t, calls);
  for (int round = 1; round < 7; round++) {
    double seconds = timed(&t, calls);
    least = seconds < least ? seconds : least;
  }
  int operations = t.kind == STREAM ? 64 : t.kind <= COLUMN ? 2 : 1;
  if (t.rank == 0) printf("%s %d %.3f\n", kernel, bytes, 1e6 * least / calls / operations);

  if (t.kind >= PUT) close_window(&t);
  MPI_Type_free(&t.ball);
  free(t.source), free(t.target), free(t.lengths), free(t.starts);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Barrier(WORLD);
  for (int i = 1; i < argc; i++) {
    char *rest, *kernel = strtok_r(argv[i], "=", &rest);
    for (char *size; (size = strtok_r(NULL, ",", &rest));) report(kernel, atoi(size));
  }
  MPI_Finalize();
}
