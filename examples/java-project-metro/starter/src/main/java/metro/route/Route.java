package metro.route;

import java.util.List;
import metro.model.Leg;
import metro.model.Link;
import metro.model.Station;

/** An unbroken chain of links. A route never changes. */
public class Route {
    /** Makes a route of one or more links, each of which starts where the one before ends. */
    public Route(List<Link> links) {
        throw new UnsupportedOperationException("Write the constructor");
    }

    /** Returns every station on the way, with both ends. */
    public List<Station> stations() {
        throw new UnsupportedOperationException("Write stations");
    }

    /** Returns the parts of the route between its changes. */
    public List<Leg> legs() {
        throw new UnsupportedOperationException("Write legs");
    }

    /** Returns how often the traveller steps from one line to another. */
    public int changes() {
        throw new UnsupportedOperationException("Write changes");
    }

    /** Returns the whole time, changes included. */
    public int minutes() {
        throw new UnsupportedOperationException("Write minutes");
    }
}
