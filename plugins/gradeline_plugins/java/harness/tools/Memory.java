package gradeline.tools;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardLocation;

/** The files of one compilation. Its classes come before the jars on the class path. */
final class Memory extends ForwardingJavaFileManager<JavaFileManager> {
    private static final URI NOWHERE = URI.create("memory:/file");

    final Map<String, Binary> written = new LinkedHashMap<>();
    private final Map<String, List<Binary>> byPackage = new LinkedHashMap<>();

    Memory(JavaFileManager disk, Map<String, String> classes) {
        super(disk);
        classes.forEach((name, code) -> {
            Binary binary = new Binary(name, "");
            binary.bytes.writeBytes(Base64.getDecoder().decode(code));
            String home = name.substring(0, Math.max(name.lastIndexOf('.'), 0));
            byPackage.computeIfAbsent(home, key -> new ArrayList<>()).add(binary);
        });
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String home,
        Set<JavaFileObject.Kind> kinds, boolean recurse) throws IOException {
        Iterable<JavaFileObject> onDisk = super.list(location, home, kinds, recurse);
        if (location != StandardLocation.CLASS_PATH || !byPackage.containsKey(home)) {
            return onDisk;
        }
        List<JavaFileObject> all = new ArrayList<>(byPackage.get(home));
        onDisk.forEach(all::add);
        return all;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return file instanceof Binary binary ? binary.name : super.inferBinaryName(location, file);
    }

    @Override
    public boolean contains(Location location, FileObject file) throws IOException {
        return file instanceof Source || super.contains(location, file);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
        Location location, String name, JavaFileObject.Kind kind, FileObject source) {
        Binary binary = new Binary(name, ((Source) source).path);
        written.put(name, binary);
        return binary;
    }

    static final class Source extends SimpleJavaFileObject {
        final String path;
        private final String text;

        Source(String path, String text) {
            // Stack traces show the last part of this address as the file's name.
            super(URI.create("memory:/" + URLEncoder.encode(
                path.substring(path.lastIndexOf('/') + 1), StandardCharsets.UTF_8).replace("+", "%20")),
                Kind.SOURCE);
            this.path = path;
            this.text = text;
        }

        int codePoints(long position) {
            return text.codePointCount(0, Math.clamp(position, 0, text.length()));
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        @Override
        public String getName() {
            return path;
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            String stem = path.substring(path.lastIndexOf('/') + 1, path.lastIndexOf('.'));
            return kind == Kind.SOURCE && stem.equals(simpleName);
        }
    }

    static final class Binary extends SimpleJavaFileObject {
        final String name;
        final String file;
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        Binary(String name, String file) {
            super(NOWHERE, Kind.CLASS);
            this.name = name;
            this.file = file;
        }

        byte[] code() {
            return bytes.toByteArray();
        }

        @Override
        public InputStream openInputStream() {
            return new ByteArrayInputStream(code());
        }

        @Override
        public OutputStream openOutputStream() {
            return bytes;
        }
    }
}
