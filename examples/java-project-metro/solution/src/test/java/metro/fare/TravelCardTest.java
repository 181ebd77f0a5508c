package metro.fare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.LocalDateTime;
import java.util.List;
import metro.model.Link;
import metro.model.Station;
import metro.route.Route;
import org.junit.jupiter.api.Test;

/** Tests the balance and the daily cap. */
class TravelCardTest {
    private static final LocalDateTime NOON = LocalDateTime.of(2030, 5, 6, 12, 0);
    private static final Route RIDE =
            new Route(List.of(new Link("Red", new Station("Ash", 1), new Station("Yew", 3), 9)));

    private final TravelCard card = new TravelCard();

    @Test
    void paysFromTheBalance() {
        card.topUp(1000);
        assertEquals(270, card.pay(RIDE, NOON));
        assertEquals(730, card.balance());
    }

    @Test
    void refusesAnEmptyTopUp() {
        assertThrows(IllegalArgumentException.class, () -> card.topUp(0));
    }

    @Test
    void holdsOnlySoMuch() {
        card.topUp(10_000);
        assertThrows(IllegalArgumentException.class, () -> card.topUp(1));
    }

    @Test
    void keepsItsMoneyIfItCannotPay() {
        card.topUp(269);
        assertThrows(IllegalStateException.class, () -> card.pay(RIDE, NOON));
        assertEquals(269, card.balance());
    }

    @Test
    void refusesToGoBackInTime() {
        card.topUp(1000);
        card.pay(RIDE, NOON);
        assertThrows(IllegalArgumentException.class, () -> card.pay(RIDE, NOON.minusMinutes(1)));
    }

    @Test
    void theCapLastsUntilFourInTheMorning() {
        card.topUp(1000);
        card.pay(RIDE, NOON);
        card.pay(RIDE, NOON.plusHours(1));
        assertEquals(160, card.pay(RIDE, NOON.plusHours(2)));
        assertEquals(0, card.pay(RIDE, NOON.plusHours(16).minusMinutes(1)));
        assertEquals(270, card.pay(RIDE, NOON.plusHours(16)));
    }
}
