package metro.route;

import java.util.ArrayList;
import java.util.List;
import metro.model.Leg;

/** Explains a route to a traveller. */
public final class Directions {
    private Directions() {
    }

    /** Returns one sentence for each leg, and one for the arrival. */
    public static List<String> describe(Route route) {
        List<String> sentences = new ArrayList<>();
        for (Leg leg : route.legs()) {
            String boarding = sentences.isEmpty()
                    ? "Take the " + leg.line() + " line from " + leg.from().name() + " to "
                    : "Change to the " + leg.line() + " line for ";
            String length = count(leg.stops(), "stop") + ", " + count(leg.minutes(), "minute");
            sentences.add(boarding + leg.to().name() + " (" + length + ").");
        }
        sentences.add("Arrive after " + count(route.minutes(), "minute")
                + ", with " + count(route.changes(), "change") + ".");
        return sentences;
    }

    private static String count(int number, String noun) {
        return switch (number) {
            case 0 -> "no " + noun + "s";
            case 1 -> "1 " + noun;
            default -> number + " " + noun + "s";
        };
    }
}
