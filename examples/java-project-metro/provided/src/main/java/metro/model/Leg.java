package metro.model;

/** A ride with no change. Its stops count the station where it ends, but not where it starts. */
public record Leg(String line, Station from, Station to, int stops, int minutes) {
}
