package metro.route;

import java.util.List;
import java.util.Optional;
import metro.model.Station;
import metro.network.Network;

/** Finds the best routes through a network. */
public class Planner {
    /** Starts with every line running. */
    public Planner(Network network) {
        throw new UnsupportedOperationException("Write the constructor");
    }

    /** Finds the route with the fewest minutes, and then the fewest changes. */
    public Optional<Route> fastest(String from, String to) {
        throw new UnsupportedOperationException("Write fastest");
    }

    /** Finds the route with the fewest changes, and then the fewest minutes. */
    public Optional<Route> simplest(String from, String to) {
        throw new UnsupportedOperationException("Write simplest");
    }

    /** Lists the other stations that can be reached in time, in alphabetical order. */
    public List<Station> within(String from, int minutes) {
        throw new UnsupportedOperationException("Write within");
    }

    /** Keeps a line out of every search. */
    public void suspend(String line) {
        throw new UnsupportedOperationException("Write suspend");
    }

    /** Lets searches use a line again. */
    public void resume(String line) {
        throw new UnsupportedOperationException("Write resume");
    }
}
