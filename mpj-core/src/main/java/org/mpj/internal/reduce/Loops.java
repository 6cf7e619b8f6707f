package org.mpj.internal.reduce;

/**
 * The element-wise operations. Each has a plain loop of its own that indexes both arrays from 0, because that is the
 * only shape that HotSpot vectorises. Integers wrap round; a {@code char} is an unsigned number.
 *
 * <p>A result that is NaN becomes the canonical one. Which of two NaNs survives an addition depends on the compiler, and so would differ between ranks.
 */
record Loops(Operator operator) implements Reduction.Kernel {
    @Override
    public void combine(Object left, Object right, int at, int items) {
        if (left instanceof double[] a) {
            doubles(a, (double[]) right, items);
        } else if (left instanceof long[] a) {
            longs(a, (long[]) right, items);
        } else if (left instanceof int[] a) {
            ints(a, (int[]) right, items);
        } else if (left instanceof float[] a) {
            floats(a, (float[]) right, items);
        } else if (left instanceof short[] a) {
            shorts(a, (short[]) right, items);
        } else if (left instanceof byte[] a) {
            bytes(a, (byte[]) right, items);
        } else if (left instanceof char[] a) {
            chars(a, (char[]) right, items);
        } else {
            booleans((boolean[]) left, (boolean[]) right, items);
        }
    }

    private void doubles(double[] a, double[] b, int n) {
        switch (operator) {
            case SUM -> {
                for (int i = 0; i < n; i++) b[i] = a[i] + b[i];
            }
            case PROD -> {
                for (int i = 0; i < n; i++) b[i] = a[i] * b[i];
            }
            case MIN -> {
                for (int i = 0; i < n; i++) b[i] = Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < n; i++) b[i] = Math.max(a[i], b[i]);
            }
            default -> throw unbound();
        }
        for (int i = 0; i < n; i++) {
            if (Double.isNaN(b[i])) b[i] = Double.NaN;
        }
    }

    private void floats(float[] a, float[] b, int n) {
        switch (operator) {
            case SUM -> {
                for (int i = 0; i < n; i++) b[i] = a[i] + b[i];
            }
            case PROD -> {
                for (int i = 0; i < n; i++) b[i] = a[i] * b[i];
            }
            case MIN -> {
                for (int i = 0; i < n; i++) b[i] = Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < n; i++) b[i] = Math.max(a[i], b[i]);
            }
            default -> throw unbound();
        }
        for (int i = 0; i < n; i++) {
            if (Float.isNaN(b[i])) b[i] = Float.NaN;
        }
    }

    private void longs(long[] a, long[] b, int n) {
        switch (operator) {
            case SUM -> {
                for (int i = 0; i < n; i++) b[i] = a[i] + b[i];
            }
            case PROD -> {
                for (int i = 0; i < n; i++) b[i] = a[i] * b[i];
            }
            case MIN -> {
                for (int i = 0; i < n; i++) b[i] = Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < n; i++) b[i] = Math.max(a[i], b[i]);
            }
            case LAND -> {
                for (int i = 0; i < n; i++) b[i] = a[i] != 0 && b[i] != 0 ? 1 : 0;
            }
            case LOR -> {
                for (int i = 0; i < n; i++) b[i] = (a[i] | b[i]) != 0 ? 1 : 0;
            }
            case LXOR -> {
                for (int i = 0; i < n; i++) b[i] = (a[i] != 0) != (b[i] != 0) ? 1 : 0;
            }
            case BAND -> {
                for (int i = 0; i < n; i++) b[i] = a[i] & b[i];
            }
            case BOR -> {
                for (int i = 0; i < n; i++) b[i] = a[i] | b[i];
            }
            case BXOR -> {
                for (int i = 0; i < n; i++) b[i] = a[i] ^ b[i];
            }
            case UNSIGNED_MIN -> {
                for (int i = 0; i < n; i++) b[i] = Long.compareUnsigned(a[i], b[i]) < 0 ? a[i] : b[i];
            }
            case UNSIGNED_MAX -> {
                for (int i = 0; i < n; i++) b[i] = Long.compareUnsigned(a[i], b[i]) > 0 ? a[i] : b[i];
            }
            default -> throw unbound();
        }
    }

    private void ints(int[] a, int[] b, int n) {
        switch (operator) {
            case SUM -> {
                for (int i = 0; i < n; i++) b[i] = a[i] + b[i];
            }
            case PROD -> {
                for (int i = 0; i < n; i++) b[i] = a[i] * b[i];
            }
            case MIN -> {
                for (int i = 0; i < n; i++) b[i] = Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < n; i++) b[i] = Math.max(a[i], b[i]);
            }
            case LAND -> {
                for (int i = 0; i < n; i++) b[i] = a[i] != 0 && b[i] != 0 ? 1 : 0;
            }
            case LOR -> {
                for (int i = 0; i < n; i++) b[i] = (a[i] | b[i]) != 0 ? 1 : 0;
            }
            case LXOR -> {
                for (int i = 0; i < n; i++) b[i] = (a[i] != 0) != (b[i] != 0) ? 1 : 0;
            }
            case BAND -> {
                for (int i = 0; i < n; i++) b[i] = a[i] & b[i];
            }
            case BOR -> {
                for (int i = 0; i < n; i++) b[i] = a[i] | b[i];
            }
            case BXOR -> {
                for (int i = 0; i < n; i++) b[i] = a[i] ^ b[i];
            }
            case UNSIGNED_MIN -> {
                for (int i = 0; i < n; i++) b[i] = Integer.compareUnsigned(a[i], b[i]) < 0 ? a[i] : b[i];
            }
            case UNSIGNED_MAX -> {
                for (int i = 0; i < n; i++) b[i] = Integer.compareUnsigned(a[i], b[i]) > 0 ? a[i] : b[i];
            }
            default -> throw unbound();
        }
    }

    private void shorts(short[] a, short[] b, int n) {
        switch (operator) {
            case SUM -> {
                for (int i = 0; i < n; i++) b[i] = (short) (a[i] + b[i]);
            }
            case PROD -> {
                for (int i = 0; i < n; i++) b[i] = (short) (a[i] * b[i]);
            }
            case MIN -> {
                for (int i = 0; i < n; i++) b[i] = (short) Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < n; i++) b[i] = (short) Math.max(a[i], b[i]);
            }
            case LAND -> {
                for (int i = 0; i < n; i++) b[i] = (short) (a[i] != 0 && b[i] != 0 ? 1 : 0);
            }
            case LOR -> {
                for (int i = 0; i < n; i++) b[i] = (short) ((a[i] | b[i]) != 0 ? 1 : 0);
            }
            case LXOR -> {
                for (int i = 0; i < n; i++) b[i] = (short) ((a[i] != 0) != (b[i] != 0) ? 1 : 0);
            }
            case BAND -> {
                for (int i = 0; i < n; i++) b[i] = (short) (a[i] & b[i]);
            }
            case BOR -> {
                for (int i = 0; i < n; i++) b[i] = (short) (a[i] | b[i]);
            }
            case BXOR -> {
                for (int i = 0; i < n; i++) b[i] = (short) (a[i] ^ b[i]);
            }
            case UNSIGNED_MIN -> {
                for (int i = 0; i < n; i++) b[i] = Short.compareUnsigned(a[i], b[i]) < 0 ? a[i] : b[i];
            }
            case UNSIGNED_MAX -> {
                for (int i = 0; i < n; i++) b[i] = Short.compareUnsigned(a[i], b[i]) > 0 ? a[i] : b[i];
            }
            default -> throw unbound();
        }
    }

    private void bytes(byte[] a, byte[] b, int n) {
        switch (operator) {
            case SUM -> {
                for (int i = 0; i < n; i++) b[i] = (byte) (a[i] + b[i]);
            }
            case PROD -> {
                for (int i = 0; i < n; i++) b[i] = (byte) (a[i] * b[i]);
            }
            case MIN -> {
                for (int i = 0; i < n; i++) b[i] = (byte) Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < n; i++) b[i] = (byte) Math.max(a[i], b[i]);
            }
            case LAND -> {
                for (int i = 0; i < n; i++) b[i] = (byte) (a[i] != 0 && b[i] != 0 ? 1 : 0);
            }
            case LOR -> {
                for (int i = 0; i < n; i++) b[i] = (byte) ((a[i] | b[i]) != 0 ? 1 : 0);
            }
            case LXOR -> {
                for (int i = 0; i < n; i++) b[i] = (byte) ((a[i] != 0) != (b[i] != 0) ? 1 : 0);
            }
            case BAND -> {
                for (int i = 0; i < n; i++) b[i] = (byte) (a[i] & b[i]);
            }
            case BOR -> {
                for (int i = 0; i < n; i++) b[i] = (byte) (a[i] | b[i]);
            }
            case BXOR -> {
                for (int i = 0; i < n; i++) b[i] = (byte) (a[i] ^ b[i]);
            }
            case UNSIGNED_MIN -> {
                for (int i = 0; i < n; i++) b[i] = Byte.compareUnsigned(a[i], b[i]) < 0 ? a[i] : b[i];
            }
            case UNSIGNED_MAX -> {
                for (int i = 0; i < n; i++) b[i] = Byte.compareUnsigned(a[i], b[i]) > 0 ? a[i] : b[i];
            }
            default -> throw unbound();
        }
    }

    private void chars(char[] a, char[] b, int n) {
        switch (operator) {
            case SUM -> {
                for (int i = 0; i < n; i++) b[i] = (char) (a[i] + b[i]);
            }
            case PROD -> {
                for (int i = 0; i < n; i++) b[i] = (char) (a[i] * b[i]);
            }
            case MIN, UNSIGNED_MIN -> {
                for (int i = 0; i < n; i++) b[i] = (char) Math.min(a[i], b[i]);
            }
            case MAX, UNSIGNED_MAX -> {
                for (int i = 0; i < n; i++) b[i] = (char) Math.max(a[i], b[i]);
            }
            case LAND -> {
                for (int i = 0; i < n; i++) b[i] = (char) (a[i] != 0 && b[i] != 0 ? 1 : 0);
            }
            case LOR -> {
                for (int i = 0; i < n; i++) b[i] = (char) ((a[i] | b[i]) != 0 ? 1 : 0);
            }
            case LXOR -> {
                for (int i = 0; i < n; i++) b[i] = (char) ((a[i] != 0) != (b[i] != 0) ? 1 : 0);
            }
            case BAND -> {
                for (int i = 0; i < n; i++) b[i] = (char) (a[i] & b[i]);
            }
            case BOR -> {
                for (int i = 0; i < n; i++) b[i] = (char) (a[i] | b[i]);
            }
            case BXOR -> {
                for (int i = 0; i < n; i++) b[i] = (char) (a[i] ^ b[i]);
            }
            default -> throw unbound();
        }
    }

    private void booleans(boolean[] a, boolean[] b, int n) {
        switch (operator) {
            case LAND -> {
                for (int i = 0; i < n; i++) b[i] = a[i] && b[i];
            }
            case LOR -> {
                for (int i = 0; i < n; i++) b[i] = a[i] || b[i];
            }
            case LXOR -> {
                for (int i = 0; i < n; i++) b[i] = a[i] != b[i];
            }
            default -> throw unbound();
        }
    }

    private IllegalStateException unbound() {
        return new IllegalStateException(operator + " was bound to a type that it does not apply to");
    }
}
