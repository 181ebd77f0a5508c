package metro.network;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.Path;
import java.util.List;
import metro.model.NetworkFormatException;
import metro.model.Station;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the reading of good and bad rows. */
class NetworkReaderTest {
    @Test
    void readsTheCity() throws Exception {
        Network city = NetworkReader.read(Path.of("larkhaven.txt"));
        assertEquals(12, city.stations().size());
        assertEquals(List.of("Blue", "Red"), city.linesAt("Exchange"));
    }

    @Test
    void ignoresSpacesAroundFields() throws Exception {
        Network network = NetworkReader.parse(List.of("  station ,Old Mill ,  2 "));
        assertEquals(List.of(new Station("Old Mill", 2)), network.stations());
    }

    @ParameterizedTest
    @ValueSource(strings = {"depot, Oak, 1", "station, Oak", "station, Oak, one", "link, Red, Ash"})
    void namesTheBadRow(String row) {
        List<String> rows = List.of("# Trees", "", "station, Ash, 1", row);
        NetworkFormatException fault =
                assertThrows(NetworkFormatException.class, () -> NetworkReader.parse(rows));
        assertEquals(4, fault.row());
    }
}
