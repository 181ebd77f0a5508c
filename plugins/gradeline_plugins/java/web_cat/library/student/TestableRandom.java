package student;

import java.lang.reflect.Array;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A Random whose next values a test can dictate, for all instances at once. */
public class TestableRandom extends Random {
    private static final Queue<Integer> INTS = new ConcurrentLinkedQueue<>();
    private static final Queue<Long> LONGS = new ConcurrentLinkedQueue<>();
    private static final Queue<Boolean> BOOLEANS = new ConcurrentLinkedQueue<>();
    private static final Queue<Float> FLOATS = new ConcurrentLinkedQueue<>();
    private static final Queue<Double> DOUBLES = new ConcurrentLinkedQueue<>();
    private static final Queue<Double> GAUSSIANS = new ConcurrentLinkedQueue<>();
    private static final Queue<Byte> BYTES = new ConcurrentLinkedQueue<>();

    public TestableRandom() {}

    public TestableRandom(long seed) {
        super(seed);
    }

    public static void setNextInts(int... values) {
        dictate(INTS, values);
    }

    public static void setNextLongs(long... values) {
        dictate(LONGS, values);
    }

    public static void setNextBooleans(boolean... values) {
        dictate(BOOLEANS, values);
    }

    public static void setNextFloats(float... values) {
        dictate(FLOATS, values);
    }

    public static void setNextDoubles(double... values) {
        dictate(DOUBLES, values);
    }

    public static void setNextGaussians(double... values) {
        dictate(GAUSSIANS, values);
    }

    public static void setNextBytes(byte... values) {
        dictate(BYTES, values);
    }

    @Override
    public int nextInt(int bound) {
        if (bound <= 0) {
            throw new IllegalArgumentException("bound must be positive");
        }
        Integer next = INTS.poll();
        return next == null ? super.nextInt(bound) : next % bound;
    }

    @Override
    public int nextInt() {
        Integer next = INTS.poll();
        return next == null ? super.nextInt() : next;
    }

    @Override
    public long nextLong() {
        Long next = LONGS.poll();
        return next == null ? super.nextLong() : next;
    }

    @Override
    public boolean nextBoolean() {
        Boolean next = BOOLEANS.poll();
        return next == null ? super.nextBoolean() : next;
    }

    @Override
    public float nextFloat() {
        Float next = FLOATS.poll();
        return next == null ? super.nextFloat() : next;
    }

    @Override
    public double nextDouble() {
        Double next = DOUBLES.poll();
        return next == null ? super.nextDouble() : next;
    }

    @Override
    public double nextGaussian() {
        Double next = GAUSSIANS.poll();
        return next == null ? super.nextGaussian() : next;
    }

    @Override
    public void nextBytes(byte[] bytes) {
        int at = 0;
        while (at < bytes.length && !BYTES.isEmpty()) {
            bytes[at++] = BYTES.remove();
        }
        byte[] rest = new byte[bytes.length - at];
        super.nextBytes(rest);
        System.arraycopy(rest, 0, bytes, at, rest.length);
    }

    static void forgetAll() {
        for (Queue<?> next : List.of(INTS, LONGS, BOOLEANS, FLOATS, DOUBLES, GAUSSIANS, BYTES)) {
            next.clear();
        }
    }

    @SuppressWarnings("unchecked")
    private static <T> void dictate(Queue<T> next, Object values) {
        next.clear();
        for (int at = 0; values != null && at < Array.getLength(values); at++) {
            next.add((T) Array.get(values, at));
        }
    }
}
