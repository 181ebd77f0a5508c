package student;

import java.util.Objects;
import java.util.regex.Pattern;
import student.TestCase.AssertMethodCalledIncorrectly;
import student.testingsupport.StringNormalizer;

/** The assertions and predicates that TestCase adds to JUnit's. */
public abstract class Comparisons extends junit.framework.TestCase {
    /** Only the test may loosen its comparisons: the tested code would gain by it. */
    private static final StackWalker CALLS =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    Comparisons() {}

    protected static StringNormalizer stringNormalizer() {
        return MixedRunner.isTest(CALLS.getCallerClass())
            ? Texts.normalizer
            : new StringNormalizer(Texts.normalizer);
    }

    public static void setNormalizeLineEndings(boolean value) {
        if (MixedRunner.isTest(CALLS.getCallerClass())) {
            Texts.unifiesLineEnds = value;
        }
    }

    public static void setUseFuzzyStringComparisons(boolean value) {
        if (MixedRunner.isTest(CALLS.getCallerClass())) {
            Texts.isFuzzy = value;
        }
    }

    public static void assertEquals(String expected, String actual) {
        assertEquals(null, expected, actual);
    }

    public static void assertEquals(String message, String expected, String actual) {
        if (Texts.isFuzzy) {
            assertFuzzyEquals(message, expected, actual);
        } else {
            junit.framework.TestCase.assertEquals(message, Texts.plain(expected), Texts.plain(actual));
        }
    }

    public static void assertFuzzyEquals(String expected, String actual) {
        assertFuzzyEquals(null, expected, actual);
    }

    public static void assertFuzzyEquals(String message, String expected, String actual) {
        junit.framework.TestCase.assertEquals(
            before(message) + "(after normalizing strings)", Texts.fuzzy(expected), Texts.fuzzy(actual));
    }

    public static void assertEquals(Number expected, Number actual) {
        assertEquals(null, expected, actual);
    }

    /** Fails even if they are equal, as it does in the student's IDE. */
    public static void assertEquals(String message, Number expected, Number actual) {
        if (expected == null || actual == null || expected.getClass() == actual.getClass()) {
            junit.framework.TestCase.assertEquals(message, (Object) expected, (Object) actual);
        }
        throw new AssertMethodCalledIncorrectly(before(message)
            + "This assertEquals compares two numbers as objects, which student.TestCase refuses. "
            + "For decimals, add a tolerance: assertEquals(1.5, x, 0.001). "
            + "For whole numbers, cast both to int or long.");
    }

    public static void assertSame(Number expected, Number actual) {
        assertSame(null, expected, actual);
    }

    public static void assertSame(String message, Number expected, Number actual) {
        throw new AssertMethodCalledIncorrectly(before(message)
            + "assertSame asks whether two things are one object. For numbers, use assertEquals.");
    }

    private static String before(String message) {
        return message == null ? "" : message + " ";
    }

    public static String compact(String content) {
        return compact(content, 15, 5);
    }

    public static String compact(String content, int threshold, int keptAtEachEnd) {
        return content == null || content.length() <= threshold
            ? content
            : content.substring(0, keptAtEachEnd) + "..."
                + content.substring(content.length() - keptAtEachEnd);
    }

    public boolean equals(String left, String right) {
        return Objects.equals(Texts.plain(left), Texts.plain(right));
    }

    public boolean fuzzyEquals(String left, String right) {
        return Objects.equals(Texts.fuzzy(left), Texts.fuzzy(right));
    }

    public boolean equalsRegex(String actual, String expected) {
        return equalsRegex(actual, Pattern.compile(expected));
    }

    public boolean equalsRegex(String actual, Pattern expected) {
        return Texts.matches(Texts.plain(actual), expected);
    }

    public boolean fuzzyEqualsRegex(String actual, String expected) {
        return fuzzyEqualsRegex(actual, Pattern.compile(expected));
    }

    public boolean fuzzyEqualsRegex(String actual, Pattern expected) {
        return Texts.matches(Texts.fuzzy(actual), expected);
    }

    public boolean contains(String text, String... parts) {
        return Texts.holds(Texts.plain(text), Texts.literals(false, parts));
    }

    public boolean fuzzyContains(String text, String... parts) {
        return Texts.holds(Texts.fuzzy(text), Texts.literals(true, parts));
    }

    public boolean containsRegex(String text, String... parts) {
        return containsRegex(text, Texts.patterns(parts));
    }

    public boolean containsRegex(String text, Pattern... parts) {
        return Texts.holds(Texts.plain(text), parts);
    }

    public boolean fuzzyContainsRegex(String text, String... parts) {
        return fuzzyContainsRegex(text, Texts.patterns(parts));
    }

    public boolean fuzzyContainsRegex(String text, Pattern... parts) {
        return Texts.holds(Texts.fuzzy(text), parts);
    }
}
