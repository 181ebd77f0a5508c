package student.testingsupport;

/** Puts streams that a test controls in place of the standard ones. */
public class SystemIOUtilities {
    /** Always the same stream, since tested code often keeps a Scanner on it in a static field. */
    private static final MutableStringBufferInputStream INPUT =
        MutableStringBufferInputStream.unset("System.in", "setSystemIn");

    protected SystemIOUtilities() {}

    public static PrintStreamWithHistory out() {
        if (!(System.out instanceof PrintStreamWithHistory)) {
            System.setOut(new PrintStreamWithHistory(System.out));
        }
        return (PrintStreamWithHistory) System.out;
    }

    public static PrintStreamWithHistory err() {
        if (!(System.err instanceof PrintStreamWithHistory)) {
            System.setErr(new PrintStreamWithHistory(System.err));
        }
        return (PrintStreamWithHistory) System.err;
    }

    /** The stream stays, as it passes everything on. */
    public static void restoreSystemOut() {
        out().clearHistory();
    }

    public static void restoreSystemErr() {
        err().clearHistory();
    }

    public static void replaceSystemInContents(String contents) {
        INPUT.resetContents(contents);
        System.setIn(INPUT);
    }

    /** A grader has no keyboard, so that is an input with nothing in it. */
    public static void restoreSystemIn() {
        replaceSystemInContents("");
    }

    public static boolean isOnServer() {
        return false;
    }
}
