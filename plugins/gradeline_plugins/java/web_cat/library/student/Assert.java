package student;

/** Serves tests that don't extend TestCase. */
public class Assert {
    private Assert() {}

    public static String normalizeLineEndings(String text) {
        return text == null ? null : text.replace("\r\n", "\n");
    }
}
