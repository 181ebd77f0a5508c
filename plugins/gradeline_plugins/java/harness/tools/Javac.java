package gradeline.tools;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles in memory, so that nothing of one request is visible to the next. */
final class Javac {
    /** Sources are by path, and classes by binary name. */
    record Request(Map<String, String> sources, Map<String, String> classes, List<String> jars,
        List<String> options, List<String> names) {}

    /** The offset counts code points. */
    record Problem(String file, int offset, String code, String message) {}

    record Compiled(List<Problem> errors, Map<String, ClassFacts> classes) {}

    record Located(List<String> names) {}

    private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
    private static final StandardJavaFileManager DISK =
        COMPILER.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);

    private Javac() {}

    static Compiled compile(Request request) throws IOException {
        var files = files(request);
        var diagnostics = new DiagnosticCollector<JavaFileObject>();
        var log = new StringWriter();
        boolean succeeded = task(request, files, diagnostics, log).call();
        List<Problem> errors = new ArrayList<>();
        for (var it : diagnostics.getDiagnostics()) {
            if (it.getKind() == Diagnostic.Kind.ERROR) {
                var source = it.getSource() instanceof Memory.Source own ? own : null;
                errors.add(new Problem(source == null ? "" : source.path,
                    source == null ? 0 : source.codePoints(it.getPosition()),
                    it.getCode().replace("compiler.err.", ""), it.getMessage(Locale.ROOT)));
            }
        }
        if (!succeeded && errors.isEmpty()) {
            // The compiler ran out of stack or heap. Ending here has the service replaced.
            throw new IllegalStateException(log.toString());
        }
        Map<String, ClassFacts> classes = new LinkedHashMap<>();
        if (succeeded) {
            files.written.forEach((name, it) ->
                classes.put(name, new ClassFacts(it.file, Seeding.seeded(it.code()))));
        }
        return new Compiled(errors, classes);
    }

    /** Which of these classes the JDK or the jars have. */
    static Located locate(Request request) throws IOException {
        files(request);
        List<String> found = new ArrayList<>();
        for (String name : request.names()) {
            String resource = name.replace('.', '/') + ".class";
            if (ClassLoader.getPlatformClassLoader().getResource(resource) != null
                || DISK.getFileForInput(StandardLocation.CLASS_PATH, "", resource) != null) {
                found.add(name);
            }
        }
        return new Located(found);
    }

    static Memory files(Request request) throws IOException {
        DISK.setLocationFromPaths(
            StandardLocation.CLASS_PATH, request.jars().stream().map(Path::of).toList());
        DISK.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
        return new Memory(DISK, request.classes());
    }

    static JavacTask task(Request request, Memory files,
        DiagnosticCollector<JavaFileObject> diagnostics, StringWriter log) {
        List<Memory.Source> sources = new ArrayList<>();
        request.sources().forEach((path, text) -> sources.add(new Memory.Source(path, text)));
        return (JavacTask) COMPILER.getTask(log, files, diagnostics, request.options(), null, sources);
    }
}
