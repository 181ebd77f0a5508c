package gradeline.runner;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Runs the test classes of one order, and resets what they share as the order asks. */
final class Suite {
    /** What is new for each test. Each level includes those before it. */
    enum Fresh { NOTHING, GLOBALS, CLASSES, PROCESS }

    final Reporter reporter;
    private final Fresh fresh;
    final Set<String> done;
    private final JsonObject request;
    private final Engines engines;
    private final Map<String, String> classes;
    private final ClassLoader libraries;
    private final Globals globals = new Globals();
    private Loader loader;
    /** An error, such as a full stack, may have struck inside JUnit or the JDK. */
    boolean hadError;

    Suite(JsonObject order, Engines engines, Reporter reporter) {
        this.reporter = reporter;
        this.engines = engines;
        done = new HashSet<>(strings(order.get("done")));
        request = order.getAsJsonObject("request");
        Map<String, String> sent = new HashMap<>();
        request.remove("classes").getAsJsonObject().asMap()
            .forEach((name, code) -> sent.put(name, code.getAsString()));
        classes = Map.copyOf(sent);
        libraries = Loader.libraries(strings(request.get("libraries")));
        fresh = Fresh.valueOf(request.get("fresh").getAsString().toUpperCase(Locale.ROOT));
    }

    /** Tells whether the JVM is as new again, which only an order that says `stay` asks for. */
    boolean run(Disk empty) {
        JsonArray units = request.getAsJsonArray("units");
        JsonArray planned = new JsonArray();
        units.forEach(unit -> planned.add(unit.getAsJsonObject().get("planned")));
        reporter.planned(planned);
        reporter.console.install();
        Order.rearrange(units.asList());
        for (JsonElement element : units) {
            JsonObject unit = element.getAsJsonObject();
            JsonObject name = unit.getAsJsonObject("planned");
            String id = name.get("id").getAsString();
            if (!done.contains(id)) {
                var launcher = engines.get(unit.get("vintage").getAsBoolean());
                Fresh within = unit.get("shared").getAsBoolean() ? Fresh.NOTHING : fresh;
                new ClassRun(this, launcher, id, name.get("group").getAsString(), within)
                    .run(unit.get("class").getAsString());
                if (fresh == Fresh.PROCESS && within == Fresh.NOTHING) {
                    leave();
                }
            }
        }
        boolean asNew = request.get("stay").getAsBoolean() && !hadError && globals.areTidy()
            && empty.restore();
        if (asNew) {
            globals.reset(reporter.console);
            reporter.console.take();
        }
        JsonObject end = Reporter.event("done", "");
        end.addProperty("as_new", asNew);
        reporter.send(end);
        return asNew;
    }

    /** The loader for the next launch: a new one if the last one's static state must not last. */
    ClassLoader nextLoader() {
        if (loader == null || fresh.compareTo(Fresh.CLASSES) >= 0) {
            loader = new Loader(classes, strings(request.get("resources")), libraries);
            Thread.currentThread().setContextClassLoader(loader);
        }
        resetGlobals();
        return loader;
    }

    /** Undoes what a test may have changed in the JDK. Students' own tests share it all. */
    void resetGlobals() {
        if (fresh != Fresh.NOTHING) {
            globals.reset(reporter.console);
        }
    }

    /** Ends this process if a test left a thread spinning. */
    void leaveIfBusy(boolean passed) {
        if ((fresh != Fresh.NOTHING || !passed) && globals.isBusy()) {
            leave();
        }
    }

    void leave() {
        reporter.send(Reporter.event("restart", ""));
        Runtime.getRuntime().halt(0);
    }

    static List<String> strings(JsonElement array) {
        List<String> strings = new ArrayList<>();
        array.getAsJsonArray().forEach(element -> strings.add(element.getAsString()));
        return strings;
    }
}
