package metro.fare;

import java.time.LocalDateTime;
import metro.route.Route;

/** A prepaid card, with a cap on what one travel day can cost. */
public class TravelCard {
    /** Returns the cents on the card. */
    public int balance() {
        throw new UnsupportedOperationException("Write balance");
    }

    /** Puts money on the card. */
    public void topUp(int cents) {
        throw new UnsupportedOperationException("Write topUp");
    }

    /** Pays for a journey, and returns the cents that it cost. */
    public int pay(Route route, LocalDateTime start) {
        throw new UnsupportedOperationException("Write pay");
    }
}
