package gradeline.runner;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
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

    private final Map<String, byte[]> classes;

    Loader(Map<String, byte[]> classes, List<String> resourceFolders, ClassLoader libraries) {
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
            byte[] code = classes.get(name);
            if (code == null || isFramework(name) && isGraders(name)) {
                return getParent().loadClass(name);
            }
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

    /** Mocking libraries read the bytes of the classes that they mock. */
    @Override
    public InputStream getResourceAsStream(String name) {
        byte[] code = name.endsWith(".class")
            ? classes.get(name.substring(0, name.length() - ".class".length()).replace('/', '.'))
            : null;
        return code == null ? super.getResourceAsStream(name) : new ByteArrayInputStream(code);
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
