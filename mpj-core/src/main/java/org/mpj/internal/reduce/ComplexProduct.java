package org.mpj.internal.reduce;

/**
 * The product of (real, imaginary) pairs, by the textbook formula. It gives the same bits with its operands swapped, and a NaN
 * becomes the canonical one, as in {@link Loops}.
 */
final class ComplexProduct implements Reduction.Kernel {
    @Override
    public void combine(Object left, Object right, int at, int items) {
        if (left instanceof double[] a) {
            doubles(a, (double[]) right, 2 * items);
        } else {
            floats((float[]) left, (float[]) right, 2 * items);
        }
    }

    private static void doubles(double[] a, double[] b, int n) {
        for (int i = 0; i < n; i += 2) {
            double real = a[i] * b[i] - a[i + 1] * b[i + 1];
            double imaginary = a[i] * b[i + 1] + a[i + 1] * b[i];
            b[i] = Double.isNaN(real) ? Double.NaN : real;
            b[i + 1] = Double.isNaN(imaginary) ? Double.NaN : imaginary;
        }
    }

    private static void floats(float[] a, float[] b, int n) {
        for (int i = 0; i < n; i += 2) {
            float real = a[i] * b[i] - a[i + 1] * b[i + 1];
            float imaginary = a[i] * b[i + 1] + a[i + 1] * b[i];
            b[i] = Float.isNaN(real) ? Float.NaN : real;
            b[i + 1] = Float.isNaN(imaginary) ? Float.NaN : imaginary;
        }
    }
}
