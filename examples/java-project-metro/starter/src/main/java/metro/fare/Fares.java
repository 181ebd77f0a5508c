package metro.fare;

import java.time.LocalTime;
import metro.route.Route;

/** The price of a single journey. */
public final class Fares {
    private Fares() {
    }

    /** Returns the price in cents, before any cap. */
    public static int price(Route route, LocalTime start) {
        throw new UnsupportedOperationException("Write price");
    }

    /** Tells whether a journey that starts at this time costs extra. */
    public static boolean isPeak(LocalTime time) {
        throw new UnsupportedOperationException("Write isPeak");
    }
}
