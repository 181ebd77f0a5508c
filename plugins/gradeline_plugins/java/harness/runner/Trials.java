package gradeline.runner;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import gradeline.Meter;
import gradeline.Unbuilt;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Runs one suite's tests again and again, on any of some subjects, as the SDK's bench orders. */
final class Trials {
    /** The later in this list, the more it says of a test that has several cases. */
    enum Status { SKIPPED, PASSED, FAILED, MISSING, BARRED }

    /** Where a test is, among the classes that were compiled for a subject. */
    record Place(String type, String method, boolean vintage, int suite) {}

    private record Subject(Map<String, String> classes, Map<String, Place> places, int mutants,
        boolean stateful) {}

    private final List<Subject> subjects = new ArrayList<>();
    private final Map<Integer, Loader> loaders = new HashMap<>();
    private final Map<Place, PlainTest> plain = new HashMap<>();
    private final Engines engines;
    private final Console console;
    private final ClassLoader libraries;
    private final List<String> resources;
    private final Globals globals = new Globals();
    private final Disk disk = new Disk();

    Trials(JsonObject request, Engines engines, Console console) throws IOException {
        this.engines = engines;
        this.console = console;
        libraries = Loader.libraries(Suite.strings(request.get("libraries")));
        resources = Suite.strings(request.get("resources"));
        for (JsonElement element : request.getAsJsonArray("subjects")) {
            JsonObject subject = element.getAsJsonObject();
            int suiteIndex = subject.get("suite").getAsInt();
            JsonObject suite = request.getAsJsonArray("suites").get(suiteIndex).getAsJsonObject();
            Map<String, String> classes = new HashMap<>();
            for (JsonObject part : List.of(suite, subject)) {
                part.getAsJsonObject("classes").asMap()
                    .forEach((name, code) -> classes.put(name, code.getAsString()));
            }
            Map<String, Place> places = new HashMap<>();
            suite.getAsJsonObject("places").asMap().forEach((id, it) -> {
                JsonArray parts = it.getAsJsonArray();
                places.put(id, new Place(parts.get(0).getAsString(), parts.get(1).getAsString(),
                    parts.get(2).getAsBoolean(), suiteIndex));
            });
            subjects.add(new Subject(Map.copyOf(classes), places, subject.get("mutants").getAsInt(),
                subject.get("stateful").getAsBoolean() || suite.get("stateful").getAsBoolean()));
        }
    }

    JsonObject answer(JsonObject order) {
        int index = order.get("subject").getAsInt();
        Subject subject = subjects.get(index);
        // Classes with no static state are kept, and with them what the JIT made of them.
        Loader loader = loaders.get(index);
        if (loader == null || subject.stateful()) {
            loaders.clear();
            loaders.put(index, loader = new Loader(subject.classes(), resources, libraries));
        }
        Thread.currentThread().setContextClassLoader(loader);
        globals.reset(console);
        List<Place> places = new ArrayList<>();
        Suite.strings(order.get("tests")).forEach(id -> places.add(subject.places().get(id)));
        Meter.start(order.get("mutant").getAsInt(), subject.mutants(), order.get("steps").getAsLong());
        JsonArray statuses = new JsonArray();
        boolean unfit = false;
        try {
            for (Status status : run(loader, places, order.get("screened").getAsBoolean())) {
                statuses.add(status.name().toLowerCase(Locale.ROOT));
            }
        } catch (Throwable escaped) {
            // JUnit lets an OutOfMemoryError through, and is then in no state to go on.
            places.forEach(place -> statuses.add("failed"));
            unfit = true;
        }
        Meter.Reading reading = Meter.read();
        JsonArray reached = new JsonArray();
        reading.reached().stream().forEach(reached::add);
        JsonObject trial = new JsonObject();
        trial.add("statuses", statuses);
        trial.add("reached", reached);
        trial.addProperty("steps", reading.steps());
        trial.addProperty("unfit", unfit || globals.isBusy() || !disk.restore());
        Thread.interrupted();
        console.take();
        return trial;
    }

    private List<Status> run(Loader loader, List<Place> places, boolean screened)
        throws ReflectiveOperationException {
        if (screened && places.stream().allMatch(it -> it != null && plain.get(it) != null)) {
            List<Status> statuses = new ArrayList<>();
            for (Place place : places) {
                statuses.add(settled(plain.get(place).run(loader)));
            }
            return statuses;
        }
        Place first = places.getFirst();
        if (places.size() == 1 && first != null) {
            if (!plain.containsKey(first)) {
                plain.put(first, PlainTest.of(loader, first));
            }
            if (plain.get(first) != null) {
                return List.of(settled(plain.get(first).run(loader)));
            }
        }
        return new Launch(loader, places).run(engines);
    }

    static Status status(Throwable failure) {
        if (failure instanceof org.opentest4j.TestAbortedException
            || failure instanceof org.junit.AssumptionViolatedException) {
            return Status.SKIPPED;
        }
        return failure == null ? Status.PASSED : Status.FAILED;
    }

    /** What stopped a test counts even if the test caught it. */
    static Status settled(Status status) {
        Meter.Reading reading = Meter.read();
        boolean unbuilt = Unbuilt.take() != null;
        return reading.barred() ? Status.BARRED
            : unbuilt ? Status.MISSING : reading.exhausted() ? Status.FAILED : status;
    }
}
