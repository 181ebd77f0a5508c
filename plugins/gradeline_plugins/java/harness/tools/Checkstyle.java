package gradeline.tools;

import com.puppycrawl.tools.checkstyle.Checker;
import com.puppycrawl.tools.checkstyle.ConfigurationLoader;
import com.puppycrawl.tools.checkstyle.ConfigurationLoader.IgnoredModulesOptions;
import com.puppycrawl.tools.checkstyle.api.AuditEvent;
import com.puppycrawl.tools.checkstyle.api.AuditListener;
import com.puppycrawl.tools.checkstyle.api.CheckstyleException;
import com.puppycrawl.tools.checkstyle.api.SeverityLevel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs Checkstyle with one configuration. */
final class Checkstyle implements Review.Tool, AuditListener {
    private static final Path SCRATCH = Path.of("checked").toAbsolutePath();

    private final Checker checker = new Checker();
    private String path;
    private List<Review.Finding> findings;

    Checkstyle(String rules) {
        String folder = Path.of(rules).toAbsolutePath().getParent().toString();
        try {
            checker.setModuleClassLoader(Checker.class.getClassLoader());
            checker.configure(ConfigurationLoader.loadConfiguration(rules,
                name -> name.equals("config_loc") || name.equals("basedir") ? folder : null,
                IgnoredModulesOptions.OMIT));
            // The sources arrive decoded, whatever encoding the configuration expects.
            checker.setCharset("UTF-8");
        } catch (CheckstyleException | IOException invalid) {
            throw new IllegalArgumentException("Checkstyle can't use its rules.", invalid);
        }
        checker.addListener(this);
    }

    @Override
    public void check(String path, String text, List<Review.Finding> findings) throws Exception {
        this.path = path;
        this.findings = findings;
        Path file = SCRATCH.resolve(path);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
        try {
            checker.process(List.of(file.toFile()));
        } finally {
            for (; file.startsWith(SCRATCH); file = file.getParent()) {
                Files.delete(file);
            }
        }
    }

    @Override
    public void addError(AuditEvent event) {
        if (event.getSeverityLevel() != SeverityLevel.IGNORE) {
            String rule = event.getModuleId() != null ? event.getModuleId()
                : event.getSourceName().replaceAll(".*\\.|Check$", "");
            Integer line = event.getLine() > 0 ? event.getLine() : null;
            Integer column = event.getColumn() > 0
                ? event.getViolation().getColumnCharIndex() + 1 : null;
            findings.add(new Review.Finding(path, line, column, rule, event.getMessage()));
        }
    }

    @Override
    public void addException(AuditEvent event, Throwable failure) {
        throw new IllegalStateException(failure);
    }

    @Override
    public void auditStarted(AuditEvent event) {}

    @Override
    public void auditFinished(AuditEvent event) {}

    @Override
    public void fileStarted(AuditEvent event) {}

    @Override
    public void fileFinished(AuditEvent event) {}
}
