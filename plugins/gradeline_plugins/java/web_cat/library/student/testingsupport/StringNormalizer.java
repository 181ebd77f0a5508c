package student.testingsupport;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A list of rules, each of which takes away differences that don't matter. */
public class StringNormalizer extends ArrayList<StringNormalizer.NormalizerRule> {
    public interface NormalizerRule {
        String normalize(String content);
    }

    /** Those without OPT are the standard set. */
    public enum StandardRule {
        IGNORE_PUNCTUATION,
        IGNORE_CAPITALIZATION,
        IGNORE_NEWLINE_DIFFERENCES,
        IGNORE_SPACING_DIFFERENCES,
        IGNORE_TRAILING_NEWLINES,
        OPT_IGNORE_BLANK_LINES,
        OPT_IGNORE_ALL_WHITESPACE,
        OPT_IGNORE_ALL_WHITESPACE_AND_NEWLINES
    }

    /** Takes pairs of a pattern and its replacement. */
    public static class RegexNormalizerRule implements NormalizerRule {
        private final List<Pattern> patterns = new ArrayList<>();
        private final List<String> replacements = new ArrayList<>();
        private final boolean everywhere;

        public RegexNormalizerRule(String... pairs) {
            this(true, pairs);
        }

        public RegexNormalizerRule(boolean everywhere, String... pairs) {
            this.everywhere = everywhere;
            for (int at = 0; at < pairs.length; at += 2) {
                patterns.add(Pattern.compile(pairs[at]));
                replacements.add(pairs[at + 1]);
            }
        }

        @Override
        public String normalize(String content) {
            for (int at = 0; at < patterns.size(); at++) {
                Matcher found = patterns.get(at).matcher(content);
                String replacement = replacements.get(at);
                content = everywhere ? found.replaceAll(replacement) : found.replaceFirst(replacement);
            }
            return content;
        }
    }

    private static final Map<StandardRule, NormalizerRule> MADE = new EnumMap<>(StandardRule.class);

    public StringNormalizer() {}

    public StringNormalizer(boolean useStandardRules) {
        if (useStandardRules) {
            addStandardRules();
        }
    }

    public StringNormalizer(StandardRule... rules) {
        for (StandardRule rule : rules) {
            add(rule);
        }
    }

    public StringNormalizer(NormalizerRule... rules) {
        this(List.of(rules));
    }

    public StringNormalizer(Collection<? extends NormalizerRule> rules) {
        super(rules);
    }

    public String normalize(String content) {
        for (NormalizerRule rule : this) {
            content = content == null ? null : rule.normalize(content);
        }
        return content;
    }

    public void addStandardRules() {
        for (StandardRule rule : StandardRule.values()) {
            if (!rule.name().startsWith("OPT_")) {
                add(rule);
            }
        }
    }

    public void add(StandardRule rule) {
        add(standardRule(rule));
    }

    @Override
    public boolean add(NormalizerRule rule) {
        return !contains(rule) && super.add(rule);
    }

    public void remove(StandardRule rule) {
        remove(standardRule(rule));
    }

    public static synchronized NormalizerRule standardRule(StandardRule rule) {
        if (!MADE.containsKey(rule)) {
            MADE.put(rule, make(rule));
        }
        return MADE.get(rule);
    }

    private static NormalizerRule make(StandardRule rule) {
        return switch (rule) {
            case IGNORE_PUNCTUATION -> without("[^\\p{L}\\p{Nd}\\p{Nl}\\p{Pc}\\s]+");
            case IGNORE_CAPITALIZATION -> content -> content.toLowerCase(Locale.ROOT);
            case IGNORE_NEWLINE_DIFFERENCES -> new RegexNormalizerRule("\r\n?", "\n");
            case IGNORE_SPACING_DIFFERENCES -> new RegexNormalizerRule(
                "\r\n?", "\n", "[\\s&&[^\n]]+", " ", "(?md)^ | $", "");
            case IGNORE_TRAILING_NEWLINES -> without("(?<![\r\n])[\r\n]++\\z");
            case OPT_IGNORE_BLANK_LINES -> without("(?m)^\\h*\\R");
            case OPT_IGNORE_ALL_WHITESPACE -> without("[\\s&&[^\r\n]]+");
            case OPT_IGNORE_ALL_WHITESPACE_AND_NEWLINES -> without("\\s+");
        };
    }

    private static NormalizerRule without(String pattern) {
        return new RegexNormalizerRule(pattern, "");
    }
}
