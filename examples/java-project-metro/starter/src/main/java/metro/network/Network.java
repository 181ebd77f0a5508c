package metro.network;

import java.util.List;
import metro.model.Link;
import metro.model.Station;

/** Stations, and the links between them. */
public class Network {
    /** Adds a station that has no links yet. */
    public void addStation(String name, int zone) {
        throw new UnsupportedOperationException("Write addStation");
    }

    /** Links two stations in both directions. */
    public void connect(String line, String first, String second, int minutes) {
        throw new UnsupportedOperationException("Write connect");
    }

    /** Finds a station by its name, in any letter case. */
    public Station station(String name) {
        throw new UnsupportedOperationException("Write station");
    }

    /** Returns all stations, in alphabetical order. */
    public List<Station> stations() {
        throw new UnsupportedOperationException("Write stations");
    }

    /** Returns the links that leave a station, oldest first. */
    public List<Link> linksFrom(String name) {
        throw new UnsupportedOperationException("Write linksFrom");
    }

    /** Returns the sorted names of the lines that call at a station. */
    public List<String> linesAt(String name) {
        throw new UnsupportedOperationException("Write linesAt");
    }
}
