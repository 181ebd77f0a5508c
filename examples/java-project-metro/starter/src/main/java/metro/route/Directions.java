package metro.route;

import java.util.List;

/** Explains a route to a traveller. */
public final class Directions {
    private Directions() {
    }

    /** Returns one sentence for each leg, and one for the arrival. */
    public static List<String> describe(Route route) {
        throw new UnsupportedOperationException("Write describe");
    }
}
