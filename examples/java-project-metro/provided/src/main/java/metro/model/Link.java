package metro.model;

/** A ride on one line from a station to the next, in one direction. */
public record Link(String line, Station from, Station to, int minutes) {
}
