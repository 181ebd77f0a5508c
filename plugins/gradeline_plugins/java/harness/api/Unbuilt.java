package gradeline;

import java.util.concurrent.atomic.AtomicReference;

/** Thrown in place of code that could not be compiled. */
public final class Unbuilt extends Error {
    private static final AtomicReference<Unbuilt> REACHED = new AtomicReference<>();

    /** The index of the cut, which the grader turns into a message. */
    public final int cut;

    /** Reaching one fails the test, even if the test catches it. */
    public Unbuilt(int cut) {
        this.cut = cut;
        REACHED.compareAndSet(null, this);
    }

    /** The first that was reached since the last call, or null. */
    public static Unbuilt take() {
        return REACHED.getAndSet(null);
    }
}
