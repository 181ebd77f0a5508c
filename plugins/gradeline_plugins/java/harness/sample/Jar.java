import java.util.ArrayList;
import java.util.List;

/** With its tests, a small submission that the JVMs rehearse on. */
public class Jar {
    private static int made;
    private final List<String> sweets = new ArrayList<>();

    public Jar() {
        made++;
    }

    public void add(String sweet) {
        if (sweet == null || sweet.isEmpty()) {
            throw new IllegalArgumentException("no sweet in jar " + made);
        }
        sweets.add(sweet);
    }

    public double meanLength() {
        int total = 0;
        for (String sweet : sweets) {
            total += sweet.length();
        }
        return sweets.isEmpty() ? 0 : (double) total / sweets.size();
    }

    @Override
    public String toString() {
        return switch (sweets.size()) {
            case 0 -> "empty";
            default -> String.format("%d sweets, %.1f long", sweets.size(), meanLength());
        };
    }
}
