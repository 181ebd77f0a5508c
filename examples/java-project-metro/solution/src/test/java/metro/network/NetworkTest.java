package metro.network;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import metro.model.Link;
import metro.model.Station;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests how stations and links are added and found. */
class NetworkTest {
    private static final Station ASH = new Station("Ash", 1);
    private static final Station ELM = new Station("elm", 2);
    private static final Station OAK = new Station("Oak", 2);

    private final Network network = new Network();

    @BeforeEach
    void build() {
        network.addStation("Oak", 2);
        network.addStation("Ash", 1);
        network.addStation("elm", 2);
        network.connect("Red", "Ash", "Oak", 3);
    }

    @Test
    void findsAStationInAnyCase() {
        assertEquals(OAK, network.station("oAK"));
    }

    @Test
    void listsStationsAlphabetically() {
        assertEquals(List.of(ASH, ELM, OAK), network.stations());
    }

    @Test
    void linksRunBothWays() {
        assertEquals(List.of(new Link("Red", ASH, OAK, 3)), network.linksFrom("Ash"));
        assertEquals(List.of(new Link("Red", OAK, ASH, 3)), network.linksFrom("Oak"));
    }

    @Test
    void listsEachLineOnce() {
        network.connect("Red", "Oak", "Elm", 2);
        network.connect("Blue", "Oak", "Ash", 5);
        assertEquals(List.of("Blue", "Red"), network.linesAt("Oak"));
    }

    @ParameterizedTest
    @CsvSource({"' ', 1", "Yew, 0", "ASH, 1"})
    void refusesABadStation(String name, int zone) {
        assertThrows(IllegalArgumentException.class, () -> network.addStation(name, zone));
    }

    @ParameterizedTest
    @CsvSource({"' ', Elm, 1", "Red, Elm, 0", "Red, oak, 1", "Red, Ash, 1", "Red, Yew, 1"})
    void refusesABadLink(String line, String to, int minutes) {
        assertThrows(IllegalArgumentException.class,
                () -> network.connect(line, "Oak", to, minutes));
        assertEquals(1, network.linksFrom("Oak").size());
    }
}
