package gradeline;

/**
 * Stands in for single instructions. Each method behaves as its instruction does, unless a mutant
 * that it is given is switched on. A mutant of -1 is none.
 */
public final class Mutations {
    private static final int EQ = 0;
    private static final int NE = 1;
    private static final int LT = 2;
    private static final int GE = 3;
    private static final int GT = 4;

    private Mutations() {}

    /** A relation is the place of its jump among IFEQ, IFNE, IFLT, IFGE, IFGT and IFLE. */
    public static boolean compare(int a, int b, int relation, int negated, int shifted) {
        boolean holds = switch (relation) {
            case EQ -> a == b;
            case NE -> a != b;
            case LT -> a < b;
            case GE -> a >= b;
            case GT -> a > b;
            default -> a <= b;
        };
        return holds ^ Meter.on(negated) ^ (shifted >= 0 && Meter.on(shifted) && a == b);
    }

    public static boolean same(Object a, Object b, int relation, int negated) {
        return a == b ^ relation == NE ^ Meter.on(negated);
    }

    /** An operator is its sign, or `u` for the unsigned shift. */
    public static int calculate(int a, int b, char operator, char other, int mutant) {
        return switch (Meter.on(mutant) ? other : operator) {
            case '<' -> a << b;
            case '>' -> a >> b;
            case 'u' -> a >>> b;
            default -> (int) calculate((long) a, (long) b, operator, other, mutant);
        };
    }

    public static long calculate(long a, int b, char operator, char other, int mutant) {
        char shift = Meter.on(mutant) ? other : operator;
        return shift == '<' ? a << b : shift == '>' ? a >> b : a >>> b;
    }

    public static long calculate(long a, long b, char operator, char other, int mutant) {
        return switch (Meter.on(mutant) ? other : operator) {
            case '+' -> a + b;
            case '-' -> a - b;
            case '*' -> a * b;
            case '/' -> a / b;
            case '%' -> a % b;
            case '&' -> a & b;
            case '|' -> a | b;
            default -> a ^ b;
        };
    }

    /** A double is wide enough that rounding its result gives what a float's operator would. */
    public static float calculate(float a, float b, char operator, char other, int mutant) {
        return (float) calculate((double) a, (double) b, operator, other, mutant);
    }

    public static double calculate(double a, double b, char operator, char other, int mutant) {
        return switch (Meter.on(mutant) ? other : operator) {
            case '+' -> a + b;
            case '-' -> a - b;
            case '*' -> a * b;
            case '/' -> a / b;
            default -> a % b;
        };
    }

    public static int choose(int value, int other, int mutant) {
        return Meter.on(mutant) ? other : value;
    }

    public static long choose(long value, long other, int mutant) {
        return Meter.on(mutant) ? other : value;
    }

    public static float choose(float value, float other, int mutant) {
        return Meter.on(mutant) ? other : value;
    }

    public static double choose(double value, double other, int mutant) {
        return Meter.on(mutant) ? other : value;
    }

    public static Object choose(Object value, Object other, int mutant) {
        return Meter.on(mutant) ? other : value;
    }
}
