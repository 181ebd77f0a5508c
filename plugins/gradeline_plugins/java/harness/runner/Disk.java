package gradeline.runner;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Puts the writable folders back as they were when this was made. */
final class Disk {
    private static final List<File> ROOTS =
        List.of(new File("/work"), new File("/tmp"), new File("/dev/shm"));
    /** Every kept file and folder is given this time, so that any change to it shows. */
    private static final long STAMP_MILLISECONDS = 1_000_000_000_000L;

    /** A folder comes before what it holds, and has no content. */
    private final Map<File, byte[]> kept = new LinkedHashMap<>();

    Disk() throws IOException {
        for (File root : ROOTS) {
            keepInside(root);
        }
        stamp();
    }

    /** Tells whether it could. */
    boolean restore() {
        try {
            if (!kept.keySet().stream().allMatch(this::isUntouched)
                || !ROOTS.stream().allMatch(it -> kept.keySet().containsAll(Arrays.asList(inside(it))))) {
                rewrite();
            }
            return ROOTS.stream().allMatch(it -> it.canRead() && it.canWrite() && it.canExecute());
        } catch (IOException locked) {
            return false;
        }
    }

    private void keepInside(File folder) throws IOException {
        for (File file : inside(folder)) {
            kept.put(file, file.isDirectory() ? null : Files.readAllBytes(file.toPath()));
            keepInside(file);
        }
    }

    private void stamp() {
        kept.keySet().forEach(file -> file.setLastModified(STAMP_MILLISECONDS));
    }

    private boolean isUntouched(File file) {
        return file.lastModified() == STAMP_MILLISECONDS;
    }

    private void rewrite() throws IOException {
        for (File root : ROOTS) {
            empty(root);
        }
        for (var entry : kept.entrySet()) {
            if (entry.getValue() == null) {
                Files.createDirectories(entry.getKey().toPath());
            } else {
                Files.write(entry.getKey().toPath(), entry.getValue());
            }
        }
        stamp();
    }

    private static void empty(File folder) throws IOException {
        for (File inner : inside(folder)) {
            empty(inner);
            Files.delete(inner.toPath());
        }
    }

    private static File[] inside(File file) {
        File[] inner = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
        return inner == null ? new File[0] : inner;
    }
}
