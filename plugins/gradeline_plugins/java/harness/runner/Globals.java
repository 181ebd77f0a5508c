package gradeline.runner;

import java.io.File;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/** The state of the JDK that one test can leave to the next, as it was when this was made. */
final class Globals {
    private static final int FEW_FILES = 64;

    private final Properties properties = (Properties) System.getProperties().clone();
    private final int ownThreads = Thread.activeCount();

    void reset(Console console) {
        console.install();
        System.setProperties((Properties) properties.clone());
        Locale.setDefault(Locale.US);
        TimeZone.setDefault(null);
    }

    /** Whether no thread is left, and so little memory or files that later tests won't miss it. */
    boolean areTidy() {
        Runtime runtime = Runtime.getRuntime();
        return Thread.activeCount() == ownThreads
            && runtime.totalMemory() - runtime.freeMemory() < runtime.maxMemory() / 8
            && new File("/proc/self/fd").list().length < FEW_FILES;
    }

    /** Whether a test left a thread spinning, whose time the next would pay for. */
    boolean isBusy() {
        return Thread.activeCount() > ownThreads && Thread.getAllStackTraces().entrySet().stream()
            .anyMatch(it -> it.getKey() != Thread.currentThread()
                && it.getKey().getState() == Thread.State.RUNNABLE
                && List.of(it.getValue()).stream()
                    .anyMatch(frame -> Loader.NAME.equals(frame.getClassLoaderName())));
    }
}
