package gradeline.programs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Set;

/**
 * Lets a class share a JVM with other runs only if it uses nothing that outlives its own run.
 * It reads the constant pool itself, as the JDK's class file library is slow to start.
 */
public final class Confinement {
    static final class Impossible extends Exception {}

    private static final Set<String> PACKAGES = Set.of(
        "java/io", "java/lang", "java/lang/runtime", "java/math", "java/nio", "java/nio/charset",
        "java/nio/file", "java/text", "java/time", "java/time/format", "java/time/temporal",
        "java/util", "java/util/concurrent/atomic", "java/util/function", "java/util/random",
        "java/util/regex", "java/util/stream");
    /** Classes, by the start of their names, of which only SAFE_MEMBERS may be used. */
    private static final String[] GUARDED = {
        "java/io/FileDescriptor", "java/io/ObjectInput", "java/lang/Class.", "java/lang/ClassLoader",
        "java/lang/Module", "java/lang/Process", "java/lang/Runtime.", "java/lang/StackWalker",
        "java/lang/System", "java/lang/Thread", "java/nio/file/FileSystem.",
        "java/nio/file/FileSystems", "java/util/ResourceBundle", "java/util/ServiceLoader",
        "java/util/Timer", "java/util/stream/Gatherers", "java/util/stream/StreamSupport"};
    private static final Map<String, Set<String>> SAFE_MEMBERS = Map.of(
        "java/lang/System", Set.of("in", "out", "err", "setIn", "setOut", "setErr", "exit", "getenv",
            "arraycopy", "currentTimeMillis", "nanoTime", "lineSeparator", "getProperty",
            "identityHashCode"),
        "java/lang/Class", Set.of("getName", "getSimpleName", "desiredAssertionStatus",
            "getResourceAsStream", "isInstance", "cast"),
        "java/lang/Thread", Set.of("sleep"));
    private static final Set<String> BOOTSTRAPS = Set.of(
        "java/lang/invoke/LambdaMetafactory", "java/lang/invoke/StringConcatFactory");
    private static final Set<String> REPLACED = Set.of("java/lang/System.exit", "java/lang/IO.readln");
    private static final byte[] REPLACEMENT = "gradeline/programs/Run".getBytes(ISO_8859_1);

    private static final int COUNT_AT = 8;
    private static final int TEXT = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int FIELD = 9;
    private static final int INTERFACE_METHOD = 11;
    /** What follows each tag. */
    private static final int[] BYTES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private final ByteBuffer code;
    private final int[] offsets;
    private int end = COUNT_AT + 2;
    private boolean replaced;

    private Confinement(byte[] bytes) {
        code = ByteBuffer.wrap(bytes);
        offsets = new int[code.getChar(COUNT_AT)];
        for (int item = 1; item < offsets.length; item++) {
            offsets[item] = end;
            int tag = code.get(end);
            end += 1 + BYTES[tag] + (tag == TEXT ? code.getChar(end + 1) : 0);
            item += tag == LONG || tag == DOUBLE ? 1 : 0;
        }
    }

    /** The class, calling Run in place of the REPLACED methods. */
    static byte[] confine(byte[] bytes) throws Impossible {
        return new Confinement(bytes).confined();
    }

    /** Whether the class is confined with nothing replaced. */
    public static boolean holdsAsItIs(byte[] bytes) {
        var confinement = new Confinement(bytes.clone());
        try {
            confinement.confined();
            return !confinement.replaced;
        } catch (Impossible reason) {
            return false;
        }
    }

    /** The process's own streams, such as /dev/stdin, are the runner's. */
    static boolean mayNameStream(String text) {
        return text.startsWith("/dev") || text.startsWith("/proc");
    }

    private byte[] confined() throws Impossible {
        int count = offsets.length;
        for (int item = 1; item < count; item++) {
            int at = offsets[item];
            int tag = at == 0 ? 0 : code.get(at);
            if (tag == TEXT && mayNameStream(text(item))) {
                throw new Impossible();
            }
            if (tag >= FIELD && tag <= INTERFACE_METHOD) {
                String owner = nameOf(code.getChar(at + 1));
                String member = nameOf(code.getChar(at + 3));
                if (!isSafe(owner, member)) {
                    throw new Impossible();
                }
                if (REPLACED.contains(owner + "." + member)) {
                    code.putChar(at + 1, (char) (count + 1));
                    replaced = true;
                }
            }
        }
        code.putChar(COUNT_AT, (char) (count + 2));
        return ByteBuffer.allocate(code.capacity() + REPLACEMENT.length + 6)
            .put(code.array(), 0, end)
            .put((byte) TEXT).putChar((char) REPLACEMENT.length).put(REPLACEMENT)
            .put((byte) CLASS).putChar((char) count)
            .put(code.array(), end, code.capacity() - end)
            .array();
    }

    private static boolean isSafe(String owner, String member) {
        String home = owner.substring(0, Math.max(owner.lastIndexOf('/'), 0));
        if (member.startsWith("parallel") || member.equals("setDefault")) {
            return false;
        }
        for (String guarded : GUARDED) {
            if ((owner + ".").startsWith(guarded)) {
                return SAFE_MEMBERS.getOrDefault(owner, Set.of()).contains(member);
            }
        }
        return PACKAGES.contains(home) || BOOTSTRAPS.contains(owner) || !isJdks(home);
    }

    private static boolean isJdks(String home) {
        String name = home.replace('/', '.');
        for (Module module : ModuleLayer.boot().modules()) {
            if (module.getPackages().contains(name)) {
                return true;
            }
        }
        return false;
    }

    /** Of a class, or of a name and type: each starts with the index of its name. */
    private String nameOf(int item) {
        return text(code.getChar(offsets[item] + 1));
    }

    private String text(int item) {
        int at = offsets[item];
        return new String(code.array(), at + 3, code.getChar(at + 1), ISO_8859_1);
    }
}
