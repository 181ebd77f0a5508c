package gradeline;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.BitSet;

/** What metered classes call: it switches one mutant on, and counts steps. */
public final class Meter {
    /** How a trial went, apart from its tests' verdicts. */
    public record Reading(long steps, boolean exhausted, boolean barred, BitSet reached) {}

    /** Made once and with no trace, since it is thrown where the stack is deepest. */
    private static final Error STOP = new Error("Stopped by the grader", null, false, false) { };

    private static int active = -1;
    private static long steps;
    private static long limit = Long.MAX_VALUE;
    private static boolean barred;
    private static boolean[] reached = new boolean[0];
    private static InputStream input;
    private static BufferedReader lines;

    private Meter() {}

    public static void start(int mutant, int mutants, long mostSteps) {
        active = mutant;
        steps = 0;
        limit = mostSteps;
        barred = false;
        reached = new boolean[mutants];
        Chance.restart("");
    }

    public static Reading read() {
        BitSet indexes = new BitSet();
        for (int at = 0; active < 0 && at < reached.length; at++) {
            indexes.set(at, reached[at]);
        }
        return new Reading(steps, steps > limit, barred, indexes);
    }

    public static boolean on(int mutant) {
        reached[mutant] = true;
        return mutant == active;
    }

    /** Past the limit every step throws, so code that catches this can't go on for long. */
    public static void step() {
        if (++steps > limit) {
            throw STOP;
        }
    }

    public static void bar() {
        barred = true;
        throw STOP;
    }

    /** That of java.lang.IO keeps reading the first System.in that it sees. */
    public static String readln() throws IOException {
        if (input != System.in) {
            input = System.in;
            lines = new BufferedReader(new InputStreamReader(input));
        }
        return lines.readLine();
    }

    public static String readln(String prompt) throws IOException {
        System.out.print(prompt);
        return readln();
    }
}
