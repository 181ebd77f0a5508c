import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import metro.model.Leg;
import metro.model.Link;
import metro.model.Station;
import metro.network.Network;
import metro.route.Directions;
import metro.route.Planner;
import metro.route.Route;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

/** Part 2. Each display name is the hint that a student reads if the test fails. */
class RouteReferenceTest {
    private static Station at(String name) {
        return new Station(name, 1);
    }

    private static Link link(String line, String from, String to, int minutes) {
        return new Link(line, at(from), at(to), minutes);
    }

    /** Plans among the stations A to E, with links such as "Red A B 3". */
    private static Planner planner(String... links) {
        Network network = new Network();
        for (String name : List.of("E", "D", "C", "B", "A")) {
            network.addStation(name, 1);
        }
        for (String link : links) {
            String[] words = link.split(" ");
            network.connect(words[0], words[1], words[2], Integer.parseInt(words[3]));
        }
        return new Planner(network);
    }

    @Test
    @DisplayName("Which lists of links are not a route?")
    void brokenRoutes() {
        List<Link> gap = List.of(link("Red", "A", "B", 1), link("Red", "C", "B", 1));
        assertThrows(IllegalArgumentException.class, () -> new Route(gap));
        assertThrows(IllegalArgumentException.class, () -> new Route(List.of()));
    }

    @Test
    @DisplayName("Try a route that leaves a line and later returns to it")
    void backToALine() {
        Route route = new Route(List.of(link("Red", "A", "B", 1), link("Blue", "B", "C", 2),
                link("Red", "C", "D", 3), link("Red", "D", "E", 4)));
        assertEquals(new Leg("Red", at("C"), at("E"), 2, 7), route.legs().get(2));
        assertEquals(2, route.changes());
        assertEquals(18, route.minutes());
        assertEquals(List.of(at("A"), at("B"), at("C"), at("D"), at("E")), route.stations());
    }

    @Test
    @DisplayName("Read the directions for the shortest possible ride aloud")
    void singular() {
        List<String> sentences = List.of("Take the Red line from A to B (1 stop, 1 minute).",
                "Arrive after 1 minute, with no changes.");
        assertEquals(sentences, Directions.describe(new Route(List.of(link("Red", "A", "B", 1)))));
    }

    @Test
    @DisplayName("The quickest way to a station in the middle may be on the wrong line")
    void arrivalLine() {
        Planner planner = planner("Blue A B 2", "Red A B 4", "Red B C 3");
        assertEquals(7, planner.fastest("A", "C").orElseThrow().minutes());
    }

    @Test
    @DisplayName("Which of two equally fast routes is the fastest?")
    void tieInMinutes() {
        Planner planner = planner("Red A B 1", "Blue B D 1", "Green A C 5", "Green C D 1");
        assertEquals(0, planner.fastest("A", "D").orElseThrow().changes());
        assertEquals(0, planner.fastest("D", "A").orElseThrow().changes());
    }

    @Test
    @DisplayName("Try a network where the simplest route is slow, and isn't the only simple one")
    void simplest() {
        Planner planner = planner(
                "Red A B 1", "Blue B E 1", "Gray A E 40", "Green A C 15", "Green C E 15");
        assertEquals(30, planner.simplest("A", "E").orElseThrow().minutes());
        assertEquals(6, planner.fastest("A", "E").orElseThrow().minutes());
    }

    @Test
    @DisplayName("Which journeys must the planner refuse?")
    void badJourneys() {
        Planner planner = planner("Red A B 1");
        assertThrows(IllegalArgumentException.class, () -> planner.fastest("A", "a"));
        assertThrows(IllegalArgumentException.class, () -> planner.simplest("A", "Z"));
        assertThrows(IllegalArgumentException.class, () -> planner.within("Z", 5));
    }

    @Test
    @DisplayName("Every search must avoid a suspended line, until it resumes")
    void suspension() {
        Planner planner = planner("Red A B 1", "Blue A B 9", "Red B C 1");
        planner.suspend("Red");
        assertEquals(9, planner.fastest("A", "B").orElseThrow().minutes());
        assertTrue(planner.simplest("A", "C").isEmpty());
        assertEquals(List.of(at("B")), planner.within("A", 60));
        planner.resume("Red");
        assertEquals(2, planner.fastest("A", "C").orElseThrow().minutes());
    }

    @Test
    @DisplayName("What is within reach just at the time limit? Remember changes, and the start")
    void reach() {
        Planner planner = planner("Red C E 1", "Red E A 2", "Blue E B 2");
        assertEquals(List.of(at("A"), at("E")), planner.within("C", 6));
        assertEquals(List.of(at("A"), at("B"), at("E")), planner.within("C", 7));
    }
}
