package metro.fare;

import java.time.LocalTime;
import java.util.IntSummaryStatistics;
import metro.model.Station;
import metro.route.Route;

/** The price of a single journey. */
public final class Fares {
    private static final int BASE_CENTS = 150;
    private static final int ZONE_CENTS = 60;
    private static final int PEAK_CENTS = 50;
    private static final LocalTime MORNING_START = LocalTime.of(7, 0);
    private static final LocalTime MORNING_END = LocalTime.of(9, 30);
    private static final LocalTime EVENING_START = LocalTime.of(16, 0);
    private static final LocalTime EVENING_END = LocalTime.of(19, 0);

    private Fares() {
    }

    /** Returns the price in cents, before any cap. */
    public static int price(Route route, LocalTime start) {
        IntSummaryStatistics zones =
                route.stations().stream().mapToInt(Station::zone).summaryStatistics();
        int cents = BASE_CENTS + ZONE_CENTS * (zones.getMax() - zones.getMin());
        return isPeak(start) ? cents + PEAK_CENTS : cents;
    }

    /** Tells whether a journey that starts at this time costs extra. */
    public static boolean isPeak(LocalTime time) {
        return isBetween(time, MORNING_START, MORNING_END)
                || isBetween(time, EVENING_START, EVENING_END);
    }

    private static boolean isBetween(LocalTime time, LocalTime start, LocalTime end) {
        return !time.isBefore(start) && time.isBefore(end);
    }
}
