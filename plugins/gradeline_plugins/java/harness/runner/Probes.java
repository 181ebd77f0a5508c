package gradeline;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Holds JaCoCo's probes for the instrumented classes. */
public final class Probes {
    private static final Map<String, boolean[]> LIVE = new HashMap<>();
    private static final Map<String, boolean[]> REPORTED = new HashMap<>();

    private Probes() {}

    public static synchronized boolean[] of(String className, int count) {
        return LIVE.computeIfAbsent(className, name -> new boolean[count]);
    }

    /** A line of `class 0110` for each class that has changed since the last call. */
    public static synchronized String news() {
        StringBuilder news = new StringBuilder();
        LIVE.forEach((name, live) -> {
            if (!Arrays.equals(live, REPORTED.get(name))) {
                boolean[] probes = live.clone();
                REPORTED.put(name, probes);
                news.append(name).append(' ');
                for (boolean hit : probes) {
                    news.append(hit ? '1' : '0');
                }
                news.append('\n');
            }
        });
        return news.toString();
    }
}
