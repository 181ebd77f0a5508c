package gradeline.tools;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What the style tools found in some sources. The fields become JSON. */
final class Review {
    /** The rule files are named by their content, and either may be null. */
    record Request(Map<String, String> sources, String checkstyle, String pmd) {}

    record Finding(String file, Integer line, Integer column, String rule, String message) {}

    /** A tool with its rules loaded. */
    interface Tool {
        /** Throws if the source can't be parsed. */
        void check(String path, String text, List<Finding> findings) throws Exception;
    }

    private static final Map<String, Tool> LOADED = new HashMap<>();

    final List<Finding> findings = new ArrayList<>();
    final Set<String> unreadable = new TreeSet<>();
    /** What is wrong with a rule file, if anything. */
    String fault = "";

    static Review of(Request request) {
        Review review = new Review();
        List<Tool> tools = new ArrayList<>();
        try {
            if (request.checkstyle() != null) {
                tools.add(LOADED.computeIfAbsent(request.checkstyle(), Checkstyle::new));
            }
            if (request.pmd() != null) {
                tools.add(LOADED.computeIfAbsent(request.pmd(), Pmd::new));
            }
        } catch (RuntimeException invalid) {
            for (Throwable cause = invalid; cause != null; cause = cause.getCause()) {
                review.fault += cause.getMessage() + "\n";
            }
            return review;
        }
        request.sources().forEach((path, text) -> {
            List<Finding> found = new ArrayList<>();
            try {
                for (Tool tool : tools) {
                    tool.check(path, text, found);
                }
                review.findings.addAll(found);
            } catch (Exception unparsable) {
                review.unreadable.add(path);
            }
        });
        return review;
    }
}
