package org.mpj.examples;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import org.mpj.Codec;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.ObjectCommunicator;
import org.mpj.Received;

/**
 * Rank 0 hands out ranges of numbers to whichever worker is free, and the workers send back the primes in them. A task is the
 * first number of its range, and a result is a record.
 */
public final class TaskFarm {
    private static final int MANAGER = 0;
    private static final int TAG = 0;
    private static final int RANGE = 20_000;
    private static final int STOP = -1;

    private record Result(List<Integer> primes) {}

    private TaskFarm() {}

    /** Takes the number below which to find primes; 2 million by default. */
    public static void main(String[] args) {
        int limit = args.length > 0 ? Integer.parseInt(args[0]) : 2_000_000;
        Mpj.run(world -> {
            ObjectCommunicator<Result> replies = world.objects(Codec.of(Result.class));
            if (world.rank() == MANAGER) {
                report(manage(world, replies, limit), limit);
            } else {
                for (int task = world.recvInt(MANAGER, TAG); task != STOP; task = world.recvInt(MANAGER, TAG)) {
                    replies.send(solve(task, limit), MANAGER, TAG);
                }
            }
        });
    }

    private static List<Result> manage(Communicator world, ObjectCommunicator<Result> replies, int limit) {
        Queue<Integer> waiting = new ArrayDeque<>();
        for (long from = 0; from < limit; from += RANGE) {
            waiting.add((int) from);
        }
        if (world.size() == 1) {
            return waiting.stream().map(task -> solve(task, limit)).toList();
        }
        int tasks = waiting.size();
        for (int worker = 1; worker < world.size(); worker++) {
            world.send(waiting.isEmpty() ? STOP : waiting.remove(), worker, TAG);
        }
        List<Result> results = new ArrayList<>();
        while (results.size() < tasks) {
            Received<Result> reply = replies.recv(Comm.ANY_SOURCE, TAG);
            results.add(reply.value());
            world.send(waiting.isEmpty() ? STOP : waiting.remove(), reply.source(), TAG);
        }
        return results;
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
