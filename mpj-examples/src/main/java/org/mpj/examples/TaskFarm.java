package org.mpj.examples;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.Codec;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.ObjectCommunicator;
import org.mpj.Received;

/**
 * Rank 0 hands out ranges of numbers to whichever worker is free, and the workers send back the primes in them. Tasks and
 * results are ordinary objects.
 */
public final class TaskFarm {
    private static final int MANAGER = 0;
    private static final int WORK = 1;
    private static final int STOP = 2;
    private static final int RANGE = 20_000;

    private record Task(int from, int to) implements Serializable {
        Result solve() {
            return new Result(
                    this,
                    IntStream.range(from, to).filter(TaskFarm::isPrime).boxed().toList());
        }
    }

    private record Result(Task task, List<Integer> primes) implements Serializable {}

    private TaskFarm() {}

    /** Takes the number below which to find primes; 2 million by default. */
    public static void main(String[] args) {
        int limit = args.length > 0 ? Integer.parseInt(args[0]) : 2_000_000;
        Mpj.run(world -> {
            if (world.rank() == MANAGER) {
                report(manage(world, limit), limit);
            } else {
                work(world);
            }
        });
    }

    private static List<Result> manage(Communicator world, int limit) {
        Queue<Task> waiting = new ArrayDeque<>();
        for (long from = 0; from < limit; from += RANGE) {
            waiting.add(new Task((int) from, (int) Math.min(limit, from + RANGE)));
        }
        if (world.size() == 1) {
            return waiting.stream().map(Task::solve).toList();
        }
        int tasks = waiting.size();
        for (int worker = 1; worker < world.size(); worker++) {
            assign(world, waiting.poll(), worker);
        }
        ObjectCommunicator<Result> replies = world.objects(Codec.serializable(Result.class));
        List<Result> results = new ArrayList<>();
        while (results.size() < tasks) {
            Received<Result> reply = replies.recv(Comm.ANY_SOURCE, WORK);
            results.add(reply.value());
            assign(world, waiting.poll(), reply.source());
        }
        return results;
    }

    private static void assign(Communicator world, @Nullable Task task, int worker) {
        ObjectCommunicator<Task> orders = world.objects(Codec.serializable(Task.class));
        orders.send(task != null ? task : new Task(0, 0), worker, task != null ? WORK : STOP);
    }

    private static void work(Communicator world) {
        ObjectCommunicator<Task> orders = world.objects(Codec.serializable(Task.class));
        ObjectCommunicator<Result> replies = world.objects(Codec.serializable(Result.class));
        Received<Task> order = orders.recv(MANAGER, Comm.ANY_TAG);
        while (order.tag() != STOP) {
            replies.send(order.value().solve(), MANAGER, WORK);
            order = orders.recv(MANAGER, Comm.ANY_TAG);
        }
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
