package metro.fare;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.LocalTime;
import java.util.List;
import metro.model.Link;
import metro.model.Station;
import metro.route.Route;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests each part of a price. */
class FaresTest {
    private static Route through(int firstZone, int middleZone, int lastZone) {
        Station middle = new Station("Elm", middleZone);
        return new Route(List.of(
                new Link("Red", new Station("Ash", firstZone), middle, 2),
                new Link("Red", middle, new Station("Oak", lastZone), 2)));
    }

    @Test
    void oneZoneCostsTheBaseFare() {
        assertEquals(150, Fares.price(through(2, 2, 2), LocalTime.NOON));
    }

    @Test
    void zonesOnTheWayCount() {
        assertEquals(270, Fares.price(through(3, 1, 3), LocalTime.NOON));
    }

    @Test
    void thePeakCostsExtra() {
        assertEquals(260, Fares.price(through(1, 1, 2), LocalTime.of(8, 0)));
    }

    @ParameterizedTest
    @CsvSource({"06:59, false", "07:00, true", "09:30, false", "16:00, true", "19:00, false"})
    void aPeakIncludesItsStartButNotItsEnd(LocalTime time, boolean peak) {
        assertEquals(peak, Fares.isPeak(time));
    }
}
