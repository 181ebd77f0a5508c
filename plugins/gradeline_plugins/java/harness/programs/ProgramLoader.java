package gradeline.programs;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.Map;

/** Loads a program's classes for one run, so that each run has static state of its own. */
final class ProgramLoader extends URLClassLoader {
    /** A runner serves one program, so a name always stands for the same class. */
    private static final Map<String, byte[]> CONFINED = new HashMap<>();

    ProgramLoader(String[] classPath) throws IOException {
        super(new URL[0], getPlatformClassLoader());
        for (String entry : classPath) {
            addURL(new File(entry).toURI().toURL());
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.equals(Run.class.getName())) {
            return Run.class;
        }
        if (!CONFINED.containsKey(name)) {
            try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
                if (file == null) {
                    throw new ClassNotFoundException(name);
                }
                CONFINED.put(name, Confinement.confine(file.readAllBytes()));
            } catch (IOException | Confinement.Impossible reason) {
                ProgramRunner.giveUp();
            }
        }
        byte[] code = CONFINED.get(name);
        return defineClass(name, code, 0, code.length);
    }
}
