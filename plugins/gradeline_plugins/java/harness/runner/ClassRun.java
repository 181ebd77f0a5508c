package gradeline.runner;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import gradeline.Chance;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Runs the tests of one class that are not done yet, and turns JUnit's calls into events. */
final class ClassRun implements TestExecutionListener {
    private final Suite suite;
    private final Reporter reporter;
    private final Launcher launcher;
    private final String id;
    private final Names names;
    private final Suite.Fresh fresh;
    /** Tests, and generators of tests, that have no verdict yet, by id. */
    private final Map<String, TestIdentifier> waiting = new LinkedHashMap<>();
    /** The tests that still need a launch of their own. */
    private final Deque<TestIdentifier> queue = new ArrayDeque<>();
    private final List<TestIdentifier> deferred = new ArrayList<>();
    private boolean caseHasRun;
    private String running;
    /** Given up when memory runs out, so that there is some left to report that with. */
    private byte[] reserve = new byte[1 << 20];

    ClassRun(Suite suite, Launcher launcher, String id, String group, Suite.Fresh fresh) {
        this.suite = suite;
        this.reporter = suite.reporter;
        this.launcher = launcher;
        this.id = id;
        this.names = new Names(id, group);
        this.fresh = fresh;
    }

    void run(String className) {
        reporter.send(Reporter.event("started", id));
        Chance.restart(id);
        try {
            Class<?> type = suite.nextLoader().loadClass(className);
            TestPlan plan = Engines.discover(launcher, List.of(DiscoverySelectors.selectClass(type)));
            JsonArray planned = new JsonArray();
            plan.getRoots().forEach(root -> announce(plan, root, 0, planned));
            reporter.planned(planned);
            if (planned.isEmpty()) {
                launch(plan); // A parameterised class shows its tests only once it runs.
            } else if (fresh == Suite.Fresh.CLASSES) {
                queue.addAll(waiting.values());
            } else if (!waiting.isEmpty()) {
                launch(waiting.size() == planned.size() ? plan : select(waiting.values()));
            }
            while (!queue.isEmpty()) {
                suite.nextLoader();
                launch(select(List.of(queue.poll())));
            }
            finish(id, Reporter.verdict("passed", null));
        } catch (Throwable escaped) {
            reserve = null;
            // JUnit lets an OutOfMemoryError through, and is then in no state to go on.
            String next = waiting.keySet().stream()
                .reduce((first, it) -> it.startsWith(first + "/") ? it : first).orElse(id);
            finish(running == null ? next : running, Reporter.verdict("error", escaped));
            suite.leave();
        }
    }

    private TestPlan select(Collection<TestIdentifier> tests) {
        return Engines.discover(launcher, tests.stream()
            .map(test -> DiscoverySelectors.selectUniqueId(test.getUniqueIdObject())).toList());
    }

    private void launch(TestPlan plan) {
        caseHasRun = false;
        Gate.CLOSED.clear();
        Chance.restart(id);
        launcher.execute(plan, this);
        deferred.reversed().forEach(queue::push);
        deferred.clear();
    }

    private void announce(TestPlan plan, TestIdentifier node, int place, JsonArray planned) {
        String name = names.add(node, place).id();
        int at = 0;
        for (TestIdentifier child : plan.getChildren(node)) {
            announce(plan, child, at++, planned);
        }
        if (at == 0 && !name.equals(id)) {
            planned.add(names.planned(node));
            if (!suite.done.contains(name)) {
                waiting.put(name, node);
            }
        }
    }

    @Override
    public void dynamicTestRegistered(TestIdentifier node) {
        String name = names.add(node, 0).id();
        if (suite.done.contains(name)) {
            Gate.CLOSED.add(node.getUniqueId());
            return;
        }
        JsonArray planned = new JsonArray();
        planned.add(names.planned(node));
        reporter.planned(planned);
        waiting.put(name, node);
        String kind = node.getUniqueIdObject().getLastSegment().getType();
        if (fresh == Suite.Fresh.CLASSES && node.isTest() && !kind.equals("dynamic-test")) {
            if (caseHasRun) {
                Gate.CLOSED.add(node.getUniqueId());
                deferred.add(node);
            }
            caseHasRun = true;
        }
    }

    @Override
    public void executionStarted(TestIdentifier node) {
        String name = names.add(node, 0).id();
        if (waiting.containsKey(name) && !Gate.CLOSED.contains(node.getUniqueId())) {
            running = node.isTest() ? name : null;
            reporter.send(Reporter.event("started", name));
            Chance.restart(name);
        }
    }

    @Override
    public void executionSkipped(TestIdentifier node, String reason) {
        JsonObject verdict = Reporter.verdict("skipped", null);
        verdict.addProperty("message", Reporter.shortened(reason == null ? "" : reason));
        settle(node, verdict);
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
        Throwable failure = result.getThrowable().orElse(null);
        String status = switch (result.getStatus()) {
            case SUCCESSFUL -> "passed";
            case ABORTED -> "skipped";
            case FAILED -> failure instanceof AssertionError ? "failed" : "error";
        };
        settle(node, Reporter.verdict(status, failure));
        if (node.isTest()) {
            running = null;
            // The tests from one factory are closures of one method, and share its state.
            if (fresh != Suite.Fresh.NOTHING && !node.getUniqueId().contains("[dynamic-")) {
                if (fresh == Suite.Fresh.PROCESS) {
                    suite.leave();
                }
                suite.resetGlobals();
            }
            suite.leaveIfBusy(failure == null);
        }
    }

    /** Gives a node its verdict. One that did not pass takes with it the tests that it holds. */
    private void settle(TestIdentifier node, JsonObject verdict) {
        if (Gate.CLOSED.contains(node.getUniqueId())) {
            return;
        }
        String name = names.add(node, 0).id();
        boolean passed = verdict.get("status").getAsString().equals("passed");
        boolean holdsMore = false;
        if (!node.isTest()) {
            for (var inner : List.copyOf(waiting.entrySet())) {
                if (!inner.getValue().getUniqueIdObject().hasPrefix(node.getUniqueIdObject())
                    || inner.getKey().equals(name)) {
                    continue;
                }
                holdsMore = passed;
                if (!passed) {
                    queue.remove(inner.getValue());
                    deferred.remove(inner.getValue());
                    finish(inner.getKey(), verdict);
                }
            }
        }
        if (!holdsMore && waiting.containsKey(name)) {
            finish(name, verdict);
        }
    }

    private void finish(String name, JsonObject verdict) {
        waiting.remove(name);
        suite.done.add(name);
        suite.hadError |= verdict.get("status").getAsString().equals("error");
        reporter.finished(name, verdict);
    }
}
