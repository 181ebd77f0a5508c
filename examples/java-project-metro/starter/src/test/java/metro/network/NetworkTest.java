package metro.network;

import static org.junit.jupiter.api.Assertions.assertEquals;

import metro.model.Station;
import org.junit.jupiter.api.Test;

/** Here is a first test. Write the tests for each class before you go on to the next. */
class NetworkTest {
    @Test
    void findsAStationThatWasAdded() {
        Network network = new Network();
        network.addStation("Castle", 1);
        assertEquals(new Station("Castle", 1), network.station("Castle"));
    }
}
