package student.testingsupport;

import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.util.List;

/** Chooses among methods or constructors much as the compiler would. */
final class Overloads {
    private static final List<Class<?>> WIDENING =
        List.of(byte.class, short.class, int.class, long.class, float.class, double.class);

    private Overloads() {}

    /** Null stands for a null argument. */
    static Class<?>[] typesOf(Object[] arguments) {
        Class<?>[] types = new Class<?>[arguments.length];
        for (int at = 0; at < types.length; at++) {
            types[at] = arguments[at] == null ? null : arguments[at].getClass();
        }
        return types;
    }

    /** The most specific that takes these types, or null. Of equals, the first. */
    static <T extends Executable> T best(List<T> candidates, Class<?>[] actual) {
        T best = null;
        for (T candidate : candidates) {
            Class<?>[] formal = candidate.getParameterTypes();
            if (fit(actual, formal) && (best == null
                || fit(formal, best.getParameterTypes()) && !fit(best.getParameterTypes(), formal))) {
                best = candidate;
            }
        }
        return best;
    }

    static boolean fits(Class<?> actual, Class<?> formal) {
        if (actual == null) {
            return !formal.isPrimitive();
        }
        Class<?> plain = MethodType.methodType(actual).unwrap().returnType();
        int rank = WIDENING.indexOf(plain == char.class ? int.class : plain);
        return formal.isPrimitive()
            ? plain == formal || rank >= 0 && rank <= WIDENING.indexOf(formal)
            : formal.isAssignableFrom(MethodType.methodType(actual).wrap().returnType());
    }

    private static boolean fit(Class<?>[] actual, Class<?>[] formal) {
        boolean fit = actual.length == formal.length;
        for (int at = 0; fit && at < actual.length; at++) {
            fit = fits(actual[at], formal[at]);
        }
        return fit;
    }
}
