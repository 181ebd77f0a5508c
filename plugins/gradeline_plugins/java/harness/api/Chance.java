package gradeline;

import java.security.SecureRandom;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** What compiled code calls in place of the JDK's unseeded random numbers. See Seeding. */
public final class Chance {
    private static final long SEED = seedOfRun();
    private static final long NEAR_SECONDS = 1024;
    private static final Random SOURCE = new Random(SEED);

    private Chance() {}

    /** Each test gets numbers of its own, whatever ran before it. */
    public static void restart(String test) {
        SOURCE.setSeed(SEED + 0x9E3779B97F4A7C15L * test.hashCode());
    }

    public static long seed() {
        return SOURCE.nextLong();
    }

    /** A seed that was read from the clock is as good as none. */
    public static long unclocked(long seed) {
        long millis = System.currentTimeMillis();
        boolean isClock = isNear(seed, millis, NEAR_SECONDS * 1000)
            || isNear(seed, millis / 1000, NEAR_SECONDS)
            || isNear(seed, System.nanoTime(), 1_000_000_000);
        return isClock ? seed() : seed;
    }

    public static double random() {
        return SOURCE.nextDouble();
    }

    public static Random current() {
        return SOURCE;
    }

    public static Random newRandom() {
        return new Random(seed());
    }

    public static RandomGenerator getDefault() {
        return newRandom();
    }

    public static void shuffle(List<?> list) {
        Collections.shuffle(list, SOURCE);
    }

    public static UUID randomUUID() {
        return new UUID(seed() & ~0xF000L | 0x4000L, seed() >>> 2 | Long.MIN_VALUE);
    }

    /** Secure only in name. */
    public static final class Secure extends SecureRandom {
        public Secure() {}

        public Secure(byte[] seed) {}

        @Override
        public void nextBytes(byte[] bytes) {
            current().nextBytes(bytes);
        }
    }

    private static boolean isNear(long seed, long clock, long distance) {
        return seed > clock - distance && seed <= clock;
    }

    /** Spread out, since Random's first numbers hardly differ for neighbouring seeds. */
    private static long seedOfRun() {
        String given = System.getenv("GRADELINE_SEED");
        return (given == null ? 1 : Long.parseLong(given)) * 0xBF58476D1CE4E5B9L >>> 16;
    }
}
