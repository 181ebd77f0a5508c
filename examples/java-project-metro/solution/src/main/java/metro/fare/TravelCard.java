package metro.fare;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.Map;
import metro.route.Route;

/** A prepaid card, with a cap on what one travel day can cost. */
public class TravelCard {
    private static final int MAX_BALANCE_CENTS = 10_000;
    private static final int DAILY_CAP_CENTS = 700;
    private static final int DAY_START_HOUR = 4;

    private final Map<LocalDate, Integer> centsByDay = new HashMap<>();
    private LocalDateTime lastStart = LocalDateTime.MIN;
    private int balance;

    /** Returns the cents on the card. */
    public int balance() {
        return balance;
    }

    /** Puts money on the card. */
    public void topUp(int cents) {
        if (cents < 1) {
            throw new IllegalArgumentException("Add at least 1 cent");
        }
        if (cents > MAX_BALANCE_CENTS - balance) {
            throw new IllegalArgumentException("The card can't hold that much");
        }
        balance += cents;
    }

    /** Pays for a journey, and returns the cents that it cost. */
    public int pay(Route route, LocalDateTime start) {
        if (start.isBefore(lastStart)) {
            throw new IllegalArgumentException("A later journey is already paid for");
        }
        LocalDate day = start.minusHours(DAY_START_HOUR).toLocalDate();
        int spent = centsByDay.getOrDefault(day, 0);
        int cents = Math.min(Fares.price(route, start.toLocalTime()), DAILY_CAP_CENTS - spent);
        if (cents > balance) {
            throw new IllegalStateException("Top up " + (cents - balance) + " cents first");
        }
        balance -= cents;
        centsByDay.put(day, spent + cents);
        lastStart = start;
        return cents;
    }
}
