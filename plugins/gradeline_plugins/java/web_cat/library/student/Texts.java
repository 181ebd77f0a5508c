package student;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import student.testingsupport.StringNormalizer;

/** How TestCase compares text. */
final class Texts {
    static StringNormalizer normalizer = standardNormalizer();
    static boolean unifiesLineEnds = true;
    static boolean isFuzzy;

    private Texts() {}

    static StringNormalizer standardNormalizer() {
        return new StringNormalizer(true);
    }

    static String plain(String text) {
        return unifiesLineEnds ? Assert.normalizeLineEndings(text) : text;
    }

    static String fuzzy(String text) {
        return normalizer.normalize(text);
    }

    static boolean matches(String text, Pattern pattern) {
        return pattern.matcher(text == null ? "" : text).matches();
    }

    static Pattern[] patterns(String... expressions) {
        Pattern[] patterns = new Pattern[expressions.length];
        for (int at = 0; at < patterns.length; at++) {
            patterns[at] = Pattern.compile(expressions[at]);
        }
        return patterns;
    }

    static Pattern[] literals(boolean fuzzy, String... parts) {
        Pattern[] patterns = new Pattern[parts.length];
        for (int at = 0; at < patterns.length; at++) {
            patterns[at] = Pattern.compile(fuzzy ? fuzzy(parts[at]) : plain(parts[at]), Pattern.LITERAL);
        }
        return patterns;
    }

    /** Whether each pattern is found after the one before it. */
    static boolean holds(String text, Pattern... patterns) {
        if (text == null) {
            return false;
        }
        int from = 0;
        for (Pattern pattern : patterns) {
            Matcher found = pattern.matcher(text);
            if (!found.find(from)) {
                return false;
            }
            from = found.end();
        }
        return true;
    }
}
