package gradeline.runner;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestEngine;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.vintage.engine.VintageTestEngine;

/** JUnit's launchers, set up so that nothing in an upload can configure or extend them. */
final class Engines {
    private static final String NATIVE_IMAGE = "org.graalvm.nativeimage.imagecode";
    private static final Map<String, String> SETTINGS = Map.of(
        "junit.jupiter.extensions.autodetection.enabled", "true",
        "junit.jupiter.extensions.autodetection.include", Gate.class.getName(),
        "junit.vintage.discovery.issue.reporting.enabled", "false",
        "junit.platform.stacktrace.pruning.enabled", "false");
    private static final Map<String, String> REORDERING =
        Map.of("junit.jupiter.testmethod.order.default", Order.class.getName());

    private final Launcher jupiter = launcher(new JupiterTestEngine());
    private Launcher both;

    /** The engine for JUnit 3 and 4 costs time, so it is only there for classes that need it. */
    Launcher get(boolean vintage) {
        if (vintage && both == null) {
            both = launcher(new JupiterTestEngine(), new VintageTestEngine());
        }
        return vintage ? both : jupiter;
    }

    static TestPlan discover(Launcher launcher, List<? extends DiscoverySelector> selectors) {
        return launcher.discover(LauncherDiscoveryRequestBuilder.discoveryRequest()
            .enableImplicitConfigurationParameters(false)
            .configurationParameters(SETTINGS)
            .configurationParameters(Order.ASKED == null ? Map.of() : REORDERING)
            .selectors(selectors)
            .build());
    }

    private static Launcher launcher(TestEngine... engines) {
        var config = LauncherConfig.builder()
            .enableTestEngineAutoRegistration(false)
            .enableLauncherSessionListenerAutoRegistration(false)
            .enableLauncherDiscoveryListenerAutoRegistration(false)
            .enablePostDiscoveryFilterAutoRegistration(false)
            .enableTestExecutionListenerAutoRegistration(false)
            .addTestEngines(engines)
            .build();
        // JUnit spends 100 ms on flight recording, unless it believes it is in a native image.
        System.setProperty(NATIVE_IMAGE, "runtime");
        Launcher launcher = LauncherFactory.openSession(config).getLauncher();
        System.clearProperty(NATIVE_IMAGE);
        return launcher;
    }
}
