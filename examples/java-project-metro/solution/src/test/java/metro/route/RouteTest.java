package metro.route;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import metro.model.Leg;
import metro.model.Link;
import metro.model.Station;
import org.junit.jupiter.api.Test;

/** Tests what a route says about itself, and how it is explained. */
class RouteTest {
    private static final Station ASH = new Station("Ash", 1);
    private static final Station ELM = new Station("Elm", 1);
    private static final Station OAK = new Station("Oak", 2);
    private static final Station YEW = new Station("Yew", 3);
    private static final Link FIRST = new Link("Red", ASH, ELM, 1);
    private static final Link SECOND = new Link("Red", ELM, OAK, 2);
    private static final Link THIRD = new Link("Blue", OAK, YEW, 6);

    private final Route route = new Route(List.of(FIRST, SECOND, THIRD));

    @Test
    void listsBothEnds() {
        assertEquals(List.of(ASH, ELM, OAK, YEW), route.stations());
    }

    @Test
    void joinsLinksOfOneLine() {
        List<Leg> legs = List.of(new Leg("Red", ASH, OAK, 2, 3), new Leg("Blue", OAK, YEW, 1, 6));
        assertEquals(legs, route.legs());
    }

    @Test
    void aChangeTakesTime() {
        assertEquals(1, route.changes());
        assertEquals(13, route.minutes());
    }

    @Test
    void refusesNoLinks() {
        assertThrows(IllegalArgumentException.class, () -> new Route(List.of()));
    }

    @Test
    void refusesAGap() {
        assertThrows(IllegalArgumentException.class, () -> new Route(List.of(FIRST, THIRD)));
    }

    @Test
    void explainsEachLeg() {
        List<String> sentences = List.of(
                "Take the Red line from Ash to Oak (2 stops, 3 minutes).",
                "Change to the Blue line for Yew (1 stop, 6 minutes).",
                "Arrive after 13 minutes, with 1 change.");
        assertEquals(sentences, Directions.describe(route));
    }

    @Test
    void explainsTheShortestRide() {
        List<String> sentences = List.of(
                "Take the Red line from Ash to Elm (1 stop, 1 minute).",
                "Arrive after 1 minute, with no changes.");
        assertEquals(sentences, Directions.describe(new Route(List.of(FIRST))));
    }
}
