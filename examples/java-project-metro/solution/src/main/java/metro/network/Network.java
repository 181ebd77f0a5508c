package metro.network;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import metro.model.Link;
import metro.model.Station;

/** Stations, and the links between them. */
public class Network {
    private final Map<String, Station> stations = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<Station, List<Link>> departures = new HashMap<>();

    /** Adds a station that has no links yet. */
    public void addStation(String name, int zone) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("A station needs a name");
        }
        if (zone < 1) {
            throw new IllegalArgumentException("Zones start at 1");
        }
        if (stations.containsKey(name)) {
            throw new IllegalArgumentException("There is already a station called " + name);
        }
        Station station = new Station(name, zone);
        stations.put(name, station);
        departures.put(station, new ArrayList<>());
    }

    /** Links two stations in both directions. */
    public void connect(String line, String first, String second, int minutes) {
        Station from = station(first);
        Station to = station(second);
        if (line.isBlank()) {
            throw new IllegalArgumentException("A line needs a name");
        }
        if (minutes < 1) {
            throw new IllegalArgumentException("A ride takes at least 1 minute");
        }
        if (from.equals(to)) {
            throw new IllegalArgumentException("A link needs two different stations");
        }
        if (isLinked(line, from, to)) {
            throw new IllegalArgumentException(line + " already links these stations");
        }
        departures.get(from).add(new Link(line, from, to, minutes));
        departures.get(to).add(new Link(line, to, from, minutes));
    }

    /** Finds a station by its name, in any letter case. */
    public Station station(String name) {
        Station station = stations.get(name);
        if (station == null) {
            throw new IllegalArgumentException("There is no station called " + name);
        }
        return station;
    }

    /** Returns all stations, in alphabetical order. */
    public List<Station> stations() {
        return List.copyOf(stations.values());
    }

    /** Returns the links that leave a station, oldest first. */
    public List<Link> linksFrom(String name) {
        return List.copyOf(departures.get(station(name)));
    }

    /** Returns the sorted names of the lines that call at a station. */
    public List<String> linesAt(String name) {
        return linksFrom(name).stream().map(Link::line).distinct().sorted().toList();
    }

    private boolean isLinked(String line, Station from, Station to) {
        for (Link link : departures.get(from)) {
            if (link.line().equals(line) && link.to().equals(to)) {
                return true;
            }
        }
        return false;
    }
}
