package metro.route;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import metro.model.Link;
import metro.model.Station;
import metro.network.Network;

/** Finds the best routes through a network. */
public class Planner {
    private static final Comparator<Route> BY_MINUTES =
            Comparator.comparingInt(Route::minutes).thenComparingInt(Route::changes);
    private static final Comparator<Route> BY_CHANGES =
            Comparator.comparingInt(Route::changes).thenComparingInt(Route::minutes);

    private final Network network;
    private final Set<String> suspended = new HashSet<>();

    /** Starts with every line running. */
    public Planner(Network network) {
        this.network = network;
    }

    /** Finds the route with the fewest minutes, and then the fewest changes. */
    public Optional<Route> fastest(String from, String to) {
        return best(from, to, BY_MINUTES);
    }

    /** Finds the route with the fewest changes, and then the fewest minutes. */
    public Optional<Route> simplest(String from, String to) {
        return best(from, to, BY_CHANGES);
    }

    /** Lists the other stations that can be reached in time, in alphabetical order. */
    public List<Station> within(String from, int minutes) {
        Map<Station, Route> routes = explore(network.station(from), BY_MINUTES);
        return network.stations().stream()
                .filter(routes::containsKey)
                .filter(station -> routes.get(station).minutes() <= minutes)
                .toList();
    }

    /** Keeps a line out of every search. */
    public void suspend(String line) {
        suspended.add(line);
    }

    /** Lets searches use a line again. */
    public void resume(String line) {
        suspended.remove(line);
    }

    private Optional<Route> best(String from, String to, Comparator<Route> order) {
        Station origin = network.station(from);
        Station destination = network.station(to);
        if (origin.equals(destination)) {
            throw new IllegalArgumentException("You are already at " + origin.name());
        }
        return Optional.ofNullable(explore(origin, order).get(destination));
    }

    /**
     * Finds the best route to every other station, by Dijkstra's algorithm. It settles links and
     * not stations, because the cost of going on depends on the line by which a route arrived.
     */
    private Map<Station, Route> explore(Station origin, Comparator<Route> order) {
        Map<Station, Route> routes = new HashMap<>();
        Set<Link> settled = new HashSet<>();
        Queue<Route> frontier = new PriorityQueue<>(order);
        for (Link link : running(origin)) {
            frontier.add(new Route(List.of(link)));
        }
        while (!frontier.isEmpty()) {
            Route route = frontier.remove();
            Link arrival = route.lastLink();
            if (settled.add(arrival)) {
                routes.putIfAbsent(arrival.to(), route);
                for (Link link : running(arrival.to())) {
                    frontier.add(route.then(link));
                }
            }
        }
        routes.remove(origin);
        return routes;
    }

    private List<Link> running(Station station) {
        return network.linksFrom(station.name()).stream()
                .filter(link -> !suspended.contains(link.line()))
                .toList();
    }
}
