package metro.model;

/** A place where trains stop. Zone 1 is the middle of the city. */
public record Station(String name, int zone) {
}
