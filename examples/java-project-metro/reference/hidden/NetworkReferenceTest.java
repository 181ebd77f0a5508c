import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import metro.model.Link;
import metro.model.NetworkFormatException;
import metro.model.Station;
import metro.network.Network;
import metro.network.NetworkReader;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Part 1. Each display name is the hint that a student reads if the test fails. */
class NetworkReferenceTest {
    private static final Station PIER = new Station("Pier", 2);
    private static final Station QUAY = new Station("quay", 1);
    private static final Station ROPERY = new Station("Ropery", 4);

    private static Network harbor() {
        Network network = new Network();
        network.addStation("Ropery", 4);
        network.addStation("Pier", 2);
        network.addStation("quay", 1);
        network.connect("Tram", "Pier", "quay", 5);
        return network;
    }

    private static void refused(Executable call) {
        assertThrows(IllegalArgumentException.class, call);
    }

    private static int badRow(String... rows) {
        return assertThrows(NetworkFormatException.class, () -> NetworkReader.parse(List.of(rows)))
                .row();
    }

    @Test
    @DisplayName("Letter case must not matter when stations are found, sorted or added")
    void letterCase() {
        assertEquals(PIER, harbor().station("pIER"));
        assertEquals(List.of(PIER, QUAY, ROPERY), harbor().stations());
        refused(() -> harbor().addStation("QUAY", 3));
    }

    @Test
    @DisplayName("Check each kind of station that the network must refuse, or doesn't know")
    void badStations() {
        refused(() -> harbor().addStation("  ", 1));
        refused(() -> harbor().addStation("Slip", 0));
        refused(() -> harbor().station("Slip"));
        refused(() -> harbor().linksFrom("Slip"));
        refused(() -> harbor().linesAt("Slip"));
    }

    @Test
    @DisplayName("A refused link must leave nothing behind, whatever was wrong with it")
    void badLinks() {
        Network network = harbor();
        refused(() -> network.connect("", "Pier", "Ropery", 1));
        refused(() -> network.connect("Bus", "Pier", "Ropery", 0));
        refused(() -> network.connect("Bus", "Pier", "PIER", 1));
        refused(() -> network.connect("Bus", "Pier", "Slip", 1));
        refused(() -> network.connect("Tram", "quay", "Pier", 9));
        assertEquals(List.of(new Link("Tram", PIER, QUAY, 5)), network.linksFrom("Pier"));
    }

    @Test
    @DisplayName("Check the links and lines at a station that several links reach")
    void junction() {
        Network network = harbor();
        network.connect("Tram", "Ropery", "quay", 2);
        network.connect("Bus", "quay", "Pier", 7);
        List<Link> links = List.of(new Link("Tram", QUAY, PIER, 5),
                new Link("Tram", QUAY, ROPERY, 2), new Link("Bus", QUAY, PIER, 7));
        assertEquals(links, network.linksFrom("quay"));
        assertEquals(List.of("Bus", "Tram"), network.linesAt("quay"));
    }

    @Test
    @DisplayName("Can a caller change the network through a list that it returned?")
    void leakedList() {
        Network network = harbor();
        try {
            network.linksFrom("Pier").clear();
        } catch (UnsupportedOperationException expected) {
            // A list that can't be changed is as good as a copy.
        }
        assertEquals(1, network.linksFrom("Pier").size());
    }

    @Test
    @DisplayName("Try reading rows with untidy spaces, comments among them")
    void untidyRows() throws Exception {
        List<String> rows = List.of("   ", "  # a, b, c", " station,Pier  ,2 ");
        assertEquals(List.of(PIER), NetworkReader.parse(rows).stations());
    }

    @Test
    @DisplayName("Every kind of bad row must be reported with the right number")
    void badRows() {
        assertEquals(1, badRow("halt, Pier, 2"));
        assertEquals(3, badRow("# Harbor", "", "station, Pier, two"));
        assertEquals(1, badRow("station, Pier, 2, 3"));
        assertEquals(2, badRow("station, Pier, 2", "link, Tram, Pier"));
        assertEquals(2, badRow("station, Pier, 2", "link, Tram, Pier, Slip, 4"));
    }
}
