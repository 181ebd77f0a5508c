package gradeline.runner;

import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;

/** Loads a submission's classes afresh. The test framework always comes from the grader. */
final class Loader extends URLClassLoader {
    static final String NAME = "submission";
    private static final List<String> FRAMEWORK = List.of(
        "org.junit.", "junit.", "org.hamcrest.", "org.opentest4j.", "org.apiguardian.",
        "org.jspecify.", "gradeline.");

    /** In base 64 and unmodifiable, since the tested code can reach it by reflection. */
    private final Map<String, String> classes;

    Loader(Map<String, String> classes, List<String> resourceFolders, ClassLoader libraries) {
        super(NAME, urls(resourceFolders), libraries);
        this.classes = classes;
    }

    /** The assignment's jars, above the JDK and the test framework and nothing else of ours. */
    static ClassLoader libraries(List<String> jars) {
        return new URLClassLoader(urls(jars), new ClassLoader(getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (!isFramework(name)) {
                    throw new ClassNotFoundException(name);
                }
                return getSystemClassLoader().loadClass(name);
            }
        });
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            if (name.equals(Gate.class.getName())) {
                return Gate.class;
            }
            if (name.equals(Order.class.getName())) {
                return Order.class;
            }
            if (!classes.containsKey(name) || isFramework(name) && isGraders(name)) {
                return getParent().loadClass(name);
            }
            byte[] code = Base64.getDecoder().decode(classes.get(name));
            return defineClass(name, code, 0, code.length);
        }
    }

    /** JUnit looks here for extensions, and is shown only the grader's. */
    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        if (name.startsWith("META-INF/services/org.junit.")) {
            return getSystemClassLoader().getResources(name);
        }
        return name.equals("junit-platform.properties")
            ? Collections.emptyEnumeration()
            : super.getResources(name);
    }

    private static boolean isGraders(String name) {
        return getSystemResource(name.replace('.', '/') + ".class") != null;
    }

    private static boolean isFramework(String name) {
        for (String prefix : FRAMEWORK) {
            if (name.startsWith(prefix)) {
                return !name.startsWith("gradeline.runner.");
            }
        }
        return false;
    }

    private static URL[] urls(List<String> paths) {
        URL[] urls = new URL[paths.size()];
        try {
            for (int at = 0; at < urls.length; at++) {
                urls[at] = Path.of(paths.get(at)).toUri().toURL();
            }
        } catch (MalformedURLException impossible) {
            throw new IllegalStateException(impossible);
        }
        return urls;
    }
}
