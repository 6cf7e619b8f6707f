package org.mpj.examples;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.mpj.Codec;
import org.mpj.Mpj;
import org.mpj.resilience.TaskPool;

/**
 * A pool of all ranks finds the primes in ranges of numbers. A task is the first number of its range, and a result is a record. The answer
 * is the same if any rank but rank 0 is killed meanwhile.
 */
public final class TaskFarm {
    private static final int RANGE = 20_000;

    private record Result(List<Integer> primes) {}

    private TaskFarm() {}

    /** Takes the number below which to find primes; 2 million by default. */
    public static void main(String[] args) {
        int limit = args.length > 0 ? Integer.parseInt(args[0]) : 2_000_000;
        List<Integer> tasks = IntStream.range(0, (limit - 1) / RANGE + 1)
                .mapToObj(task -> task * RANGE)
                .toList();
        Mpj.run(world -> {
            TaskPool<Integer, Result> pool = TaskPool.of(world, Codec.of(Integer.class), Codec.of(Result.class));
            List<Result> results = pool.map(tasks, from -> solve(from, limit));
            if (world.rank() == 0) {
                report(results, limit);
            }
        });
    }

    private static Result solve(int from, int limit) {
        IntStream range = IntStream.range(from, from + Math.min(RANGE, limit - from));
        return new Result(range.filter(TaskFarm::isPrime).boxed().toList());
    }

    private static boolean isPrime(int number) {
        for (int divisor = 2; divisor <= number / divisor; divisor++) {
            if (number % divisor == 0) {
                return false;
            }
        }
        return number > 1;
    }

    private static void report(List<Result> results, int limit) {
        BitSet found = new BitSet();
        results.forEach(result -> result.primes().forEach(found::set));
        if (!found.equals(sieve(limit))) {
            throw new IllegalStateException("the workers' primes are not those of a sieve");
        }
        System.out.println(found.cardinality() + " primes below " + limit + ", from " + results.size() + " tasks");
    }

    private static BitSet sieve(int limit) {
        BitSet primes = new BitSet();
        primes.set(2, Math.max(2, limit));
        for (int prime = 2; prime > 0; prime = primes.nextSetBit(prime + 1)) {
            for (long multiple = (long) prime * prime; multiple < limit; multiple += prime) {
                primes.clear((int) multiple);
            }
        }
        return primes;
    }
}
