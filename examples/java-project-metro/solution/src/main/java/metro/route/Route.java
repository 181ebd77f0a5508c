package metro.route;

import java.util.ArrayList;
import java.util.List;
import metro.model.Leg;
import metro.model.Link;
import metro.model.Station;

/** An unbroken chain of links. A route never changes. */
public class Route {
    private static final int CHANGE_MINUTES = 4;

    private final List<Link> links;

    /** Makes a route of one or more links, each of which starts where the one before ends. */
    public Route(List<Link> links) {
        if (links.isEmpty()) {
            throw new IllegalArgumentException("A route needs at least one link");
        }
        for (int index = 1; index < links.size(); index++) {
            Station reached = links.get(index - 1).to();
            if (!links.get(index).from().equals(reached)) {
                throw new IllegalArgumentException("The route breaks off at " + reached.name());
            }
        }
        this.links = List.copyOf(links);
    }

    /** Returns every station on the way, with both ends. */
    public List<Station> stations() {
        List<Station> stations = new ArrayList<>();
        stations.add(links.get(0).from());
        for (Link link : links) {
            stations.add(link.to());
        }
        return stations;
    }

    /** Returns the parts of the route between its changes. */
    public List<Leg> legs() {
        List<Leg> legs = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= links.size(); end++) {
            if (end == links.size() || !links.get(end).line().equals(links.get(start).line())) {
                legs.add(join(links.subList(start, end)));
                start = end;
            }
        }
        return legs;
    }

    /** Returns how often the traveller steps from one line to another. */
    public int changes() {
        return legs().size() - 1;
    }

    /** Returns the whole time, changes included. */
    public int minutes() {
        return ridingMinutes(links) + CHANGE_MINUTES * changes();
    }

    /** Returns the link that ends the route. */
    Link lastLink() {
        return links.get(links.size() - 1);
    }

    /** Returns a route that goes one link further. */
    Route then(Link link) {
        List<Link> longer = new ArrayList<>(links);
        longer.add(link);
        return new Route(longer);
    }

    private static Leg join(List<Link> ride) {
        Link first = ride.get(0);
        Link last = ride.get(ride.size() - 1);
        return new Leg(first.line(), first.from(), last.to(), ride.size(), ridingMinutes(ride));
    }

    private static int ridingMinutes(List<Link> ride) {
        return ride.stream().mapToInt(Link::minutes).sum();
    }
}
