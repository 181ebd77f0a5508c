package gradeline.runner;

import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.MethodOrdererContext;

/** The order that a check of the assignment asks for. A class that declares its own keeps it. */
public final class Order implements MethodOrderer {
    static final String ASKED = System.getenv("GRADELINE_ORDER");

    static void rearrange(List<?> tests) {
        if ("reversed".equals(ASKED)) {
            Collections.reverse(tests);
        } else if (ASKED != null) {
            Collections.shuffle(tests, new java.util.Random(0x9E3779B97F4A7C15L * ASKED.hashCode()));
        }
    }

    @Override
    public void orderMethods(MethodOrdererContext context) {
        rearrange(context.getMethodDescriptors());
    }
}
