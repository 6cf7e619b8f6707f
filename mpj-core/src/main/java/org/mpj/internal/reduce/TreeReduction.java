package org.mpj.internal.reduce;

import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Primitive;

/**
 * Reduces a short vector of each rank by a built-in operation. It groups the ranks as recursive doubling does, and so gives the
 * same bits: the first ranks pair up until a power of two remain, and those form a binary tree.
 */
public final class TreeReduction {
    private final Object[] arrays;
    private final Data[] operands;

    public TreeReduction(Primitive element, int ranks, int maxBytes) {
        int length = maxBytes >> element.shift;
        arrays = new Object[ranks];
        operands = new Data[ranks];
        for (int rank = 0; rank < ranks; rank++) {
            arrays[rank] = element.newArray(length);
            operands[rank] = new ArrayData(arrays[rank], element, 0, length);
        }
    }

    /** Where a rank's vector is to be put. */
    public Data operand(int rank) {
        return operands[rank];
    }

    /** Overwrites the operands, and returns the one that holds the result. */
    public Data reduce(Reduction reduction, int bytes) {
        int items = bytes / (int) reduction.item().size();
        int leaves = Integer.highestOneBit(arrays.length);
        int pairs = arrays.length - leaves;
        for (int pair = 0; pair < pairs; pair++) {
            reduction.kernel().combine(arrays[2 * pair], arrays[2 * pair + 1], 0, items);
        }
        for (int width = 1; width < leaves; width *= 2) {
            for (int right = 2 * width - 1; right < leaves; right += 2 * width) {
                reduction.kernel().combine(leaf(right - width, pairs), leaf(right, pairs), 0, items);
            }
        }
        return operands[arrays.length - 1];
    }

    /** A pair's result is in the array of its second rank. */
    private Object leaf(int index, int pairs) {
        return arrays[index + Math.min(index + 1, pairs)];
    }
}
