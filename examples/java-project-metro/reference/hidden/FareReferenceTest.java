import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import metro.fare.Fares;
import metro.fare.TravelCard;
import metro.model.Link;
import metro.model.Station;
import metro.route.Route;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

/** Part 3. Each display name is the hint that a student reads if the test fails. */
class FareReferenceTest {
    private static final LocalDateTime EVENING = LocalDateTime.of(2030, 12, 31, 20, 0);

    private static Route through(int... zones) {
        List<Link> links = new ArrayList<>();
        for (int stop = 1; stop < zones.length; stop++) {
            Station from = new Station("Stop " + (stop - 1), zones[stop - 1]);
            links.add(new Link("Red", from, new Station("Stop " + stop, zones[stop]), 2));
        }
        return new Route(links);
    }

    private static TravelCard cardWith(int cents) {
        TravelCard card = new TravelCard();
        card.topUp(cents);
        return card;
    }

    @Test
    @DisplayName("Price journeys inward, outward and within one zone")
    void zones() {
        assertEquals(150, Fares.price(through(3, 3), LocalTime.NOON));
        assertEquals(330, Fares.price(through(1, 4), LocalTime.NOON));
        assertEquals(210, Fares.price(through(3, 2), LocalTime.NOON));
    }

    @Test
    @DisplayName("Price a journey right across the city, from one suburb to another")
    void acrossTheCity() {
        assertEquals(270, Fares.price(through(3, 2, 1, 2, 3), LocalTime.NOON));
    }

    @Test
    @DisplayName("Check the very moment when each peak starts")
    void peakStarts() {
        for (LocalTime start : List.of(LocalTime.of(7, 0), LocalTime.of(16, 0))) {
            assertFalse(Fares.isPeak(start.minusSeconds(1)));
            assertTrue(Fares.isPeak(start));
        }
    }

    @Test
    @DisplayName("Check the very moment when each peak ends")
    void peakEnds() {
        for (LocalTime end : List.of(LocalTime.of(9, 30), LocalTime.of(19, 0))) {
            assertTrue(Fares.isPeak(end.minusSeconds(1)));
            assertFalse(Fares.isPeak(end));
        }
    }

    @Test
    @DisplayName("Try the smallest and the largest top-ups, on a card that holds money already")
    void topUps() {
        TravelCard card = cardWith(1);
        assertThrows(IllegalArgumentException.class, () -> card.topUp(0));
        assertThrows(IllegalArgumentException.class, () -> card.topUp(10_000));
        assertThrows(IllegalArgumentException.class, () -> card.topUp(Integer.MAX_VALUE));
        card.topUp(9_999);
        assertEquals(10_000, card.balance());
    }

    @Test
    @DisplayName("A card that is nearly empty can still reach the daily cap, and ride on")
    void cap() {
        TravelCard card = cardWith(700);
        assertEquals(330, card.pay(through(1, 4), EVENING));
        assertEquals(330, card.pay(through(1, 4), EVENING));
        assertEquals(40, card.pay(through(1, 4), EVENING));
        assertEquals(0, card.pay(through(1, 4), EVENING));
    }

    @Test
    @DisplayName("To which travel day does a journey in the small hours belong?")
    void travelDay() {
        TravelCard card = cardWith(2000);
        assertEquals(700, card.pay(through(1, 20), EVENING));
        assertEquals(0, card.pay(through(1, 1), EVENING.plusHours(8).minusSeconds(1)));
        assertEquals(150, card.pay(through(1, 1), EVENING.plusHours(8)));
    }

    @Test
    @DisplayName("A payment that fails must leave no trace on the card")
    void failedPayment() {
        TravelCard card = cardWith(200);
        assertThrows(IllegalStateException.class,
                () -> card.pay(through(1, 9), EVENING.plusHours(1)));
        assertEquals(150, card.pay(through(1, 1), EVENING));
        assertThrows(IllegalArgumentException.class,
                () -> card.pay(through(1, 1), EVENING.minusMinutes(1)));
        assertEquals(50, card.balance());
    }
}
