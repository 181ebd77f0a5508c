package metro.route;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import metro.model.Station;
import metro.network.Network;
import metro.network.NetworkReader;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests searches in the city's network. */
class PlannerTest {
    private Network city;
    private Planner planner;

    @BeforeEach
    void readTheCity() throws Exception {
        city = NetworkReader.read(Path.of("larkhaven.txt"));
        planner = new Planner(city);
    }

    @Test
    void theFastestRouteMayChange() {
        Route route = planner.fastest("Brickworks", "Infirmary").orElseThrow();
        assertEquals(15, route.minutes());
        assertEquals(1, route.changes());
    }

    @Test
    void theSimplestRouteMayBeSlower() {
        Route route = planner.simplest("Brickworks", "Infirmary").orElseThrow();
        assertEquals(17, route.minutes());
        assertEquals(0, route.changes());
    }

    @Test
    void staysOnASlowerLineToSaveAChange() {
        city.connect("Shuttle", "Airport", "Brickworks", 4);
        assertEquals(4, planner.fastest("Airport", "Brickworks").orElseThrow().minutes());
        assertEquals(10, planner.fastest("Airport", "Castle").orElseThrow().minutes());
    }

    @Test
    void findsNoRouteWithoutATunnel() {
        assertTrue(planner.fastest("Castle", "Observatory").isEmpty());
    }

    @Test
    void refusesAJourneyToItsOwnStart() {
        assertThrows(IllegalArgumentException.class, () -> planner.fastest("Docks", "docks"));
    }

    @Test
    void avoidsALineUntilItResumes() {
        planner.suspend("Ferry");
        assertTrue(planner.fastest("Docks", "Lighthouse").isEmpty());
        planner.resume("Ferry");
        assertTrue(planner.fastest("Docks", "Lighthouse").isPresent());
    }

    @Test
    void listsWhatIsInReach() {
        List<String> names = planner.within("Castle", 5).stream().map(Station::name).toList();
        assertEquals(List.of("Brickworks", "Docks", "Exchange"), names);
    }
}
