package gradeline.runner;

import gradeline.runner.Trials.Place;
import gradeline.runner.Trials.Status;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;

/** Has JUnit run some test methods, and gives each one status for all of its cases. */
final class Launch implements TestExecutionListener {
    private final ClassLoader loader;
    /** Null for a test that could not be compiled. */
    private final List<Place> places;
    private final Map<Place, Status> statuses = new HashMap<>();
    private final Map<String, Place> byUniqueId = new HashMap<>();

    Launch(ClassLoader loader, List<Place> places) {
        this.loader = loader;
        this.places = places;
    }

    List<Status> run(Engines engines) throws ClassNotFoundException {
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (Place place : places.stream().filter(Objects::nonNull).toList()) {
            Class<?> type = loader.loadClass(place.type());
            List<Method> methods = ReflectionSupport.findMethods(
                type, it -> it.getName().equals(place.method()), HierarchyTraversalMode.TOP_DOWN);
            methods.forEach(method -> selectors.add(DiscoverySelectors.selectMethod(type, method)));
            statuses.put(place, methods.isEmpty() ? Status.MISSING : Status.SKIPPED);
        }
        Launcher launcher = engines.get(statuses.keySet().stream().anyMatch(Place::vintage));
        launcher.execute(Engines.discover(launcher, selectors), this);
        return places.stream().map(place -> statuses.getOrDefault(place, Status.MISSING)).toList();
    }

    @Override
    public void executionStarted(TestIdentifier node) {
        Place place = byUniqueId.get(node.getParentId().orElse(""));
        if (place == null && node.getSource().orElse(null) instanceof MethodSource source) {
            String method = Names.withoutArguments(source.getMethodName());
            place = statuses.keySet().stream()
                .filter(it -> it.method().equals(method) && it.type().equals(source.getClassName()))
                .findFirst().orElse(null);
        }
        byUniqueId.put(node.getUniqueId(), place);
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
        Status status = Trials.settled(Trials.status(result.getThrowable().orElse(null)));
        if (status == Status.PASSED && !node.isTest()) {
            return;
        }
        // A class that can't be set up takes all of its tests with it.
        Place own = byUniqueId.get(node.getUniqueId());
        statuses.replaceAll((place, known) ->
            (own == null || own.equals(place)) && status.compareTo(known) > 0 ? status : known);
    }
}
