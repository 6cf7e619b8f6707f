package org.mpj.examples;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.rma.Window;

/**
 * Counts the k-mers of random DNA, its substrings of k bases, in a hash table that is spread over all ranks. The table is a window
 * with open addressing. A rank claims a slot with one atomic call and counts with another, and the slot's owner makes no call.
 */
public final class KmerCount {
    private static final int K = 8;

    /** A k-mer is a number below this, with two bits for each base. */
    private static final int KMERS = 1 << (2 * K);

    /** The table is at most half full. Slot {@code s} is on rank {@code s % size}, and has two elements: a key, and then its count. */
    private static final int SLOTS = 2 * KMERS;

    /** The key of a free slot, since a new window holds zeros. A k-mer's key is its number plus one. */
    private static final long FREE = 0;

    private KmerCount() {}

    /** Takes the number of k-mers on each rank; 100,000 by default. */
    public static void main(String[] args) {
        int length = args.length > 0 ? Integer.parseInt(args[0]) : 100_000;
        Mpj.run(world -> {
            try (Window<long[]> table = Window.allocate(world, Datatype.LONG, 2L * (SLOTS / world.size() + 1))) {
                for (long key : keys(world.rank(), length)) {
                    count(table, world.size(), key);
                }
                table.fence();

                int distinct = check(world, table, length);
                if (world.rank() == 0) {
                    System.out.printf(
                            Locale.ROOT,
                            "counted %,d %d-mers, %,d of them distinct, on %d ranks: correct%n",
                            (long) length * world.size(),
                            K,
                            distinct,
                            world.size());
                }
            }
        });
    }

    /** Tries one slot after another, until one is free or has this key. */
    private static void count(Window<long[]> table, int ranks, long key) {
        for (int slot = new SplittableRandom(key).nextInt(SLOTS); ; slot = (slot + 1) % SLOTS) {
            int owner = slot % ranks;
            long offset = 2L * (slot / ranks);
            long found = table.compareAndExchange(FREE, key, owner, offset);
            if (found == FREE || found == key) {
                table.getAndAdd(1, owner, offset + 1);
                return;
            }
        }
    }

    /** The keys of the k-mers in one rank's strand, in order. */
    private static long[] keys(int rank, int length) {
        SplittableRandom bases = new SplittableRandom(rank);
        long[] keys = new long[length];
        int kmer = bases.nextInt(KMERS);
        for (int i = 0; i < length; i++) {
            kmer = (4 * kmer + bases.nextInt(4)) % KMERS;
            keys[i] = kmer + 1L;
        }
        return keys;
    }

    /** Compares the table with a sequential count of all strands, and returns the number of keys. */
    private static int check(Communicator world, Window<long[]> table, int length) {
        Map<Long, Long> expected = new HashMap<>();
        for (int rank = 0; rank < world.size(); rank++) {
            for (long key : keys(rank, length)) {
                expected.merge(key, 1L, Long::sum);
            }
        }
        int used = 0;
        for (long offset = 0; offset < table.count(world.rank()); offset += 2) {
            long key = table.getLong(world.rank(), offset);
            long count = table.getLong(world.rank(), offset + 1);
            if (count != expected.getOrDefault(key, 0L)) {
                throw new IllegalStateException(
                        "the key " + key + " has the count " + count + ", not " + expected.getOrDefault(key, 0L));
            }
            used += key == FREE ? 0 : 1;
        }
        int distinct = world.allreduce(used, Op.SUM);
        if (distinct != expected.size()) {
            throw new IllegalStateException("the table has " + distinct + " keys, not " + expected.size());
        }
        return distinct;
    }
}
