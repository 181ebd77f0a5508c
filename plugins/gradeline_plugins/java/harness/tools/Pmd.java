package gradeline.tools;

import java.util.List;
import net.sourceforge.pmd.lang.LanguageProcessor;
import net.sourceforge.pmd.lang.LanguageProcessorRegistry;
import net.sourceforge.pmd.lang.ast.Parser;
import net.sourceforge.pmd.lang.ast.RootNode;
import net.sourceforge.pmd.lang.ast.SemanticErrorReporter;
import net.sourceforge.pmd.lang.document.FileId;
import net.sourceforge.pmd.lang.document.TextDocument;
import net.sourceforge.pmd.lang.java.JavaLanguageModule;
import net.sourceforge.pmd.lang.rule.RuleSetLoader;
import net.sourceforge.pmd.lang.rule.internal.RuleSets;
import net.sourceforge.pmd.reporting.FileAnalysisListener;
import net.sourceforge.pmd.reporting.Report;
import net.sourceforge.pmd.reporting.RuleViolation;
import net.sourceforge.pmd.util.log.PmdReporter;

/** Runs PMD with one rule set. Unlike PmdAnalysis, it keeps what it has read of the JDK's types. */
final class Pmd implements Review.Tool {
    private static final JavaLanguageModule JAVA = JavaLanguageModule.getInstance();
    private static final LanguageProcessor PROCESSOR = JAVA.createProcessor(JAVA.newPropertyBundle());
    private static final LanguageProcessorRegistry REGISTRY =
        LanguageProcessorRegistry.singleton(PROCESSOR);

    private final RuleSets rules;

    Pmd(String ruleFile) {
        rules = new RuleSets(new RuleSetLoader().loadFromResource(ruleFile));
        rules.initializeRules(REGISTRY, PmdReporter.quiet());
    }

    @Override
    public void check(String path, String text, List<Review.Finding> findings) throws Exception {
        FileId file = FileId.fromPathLikeString("/" + path);
        try (var document = TextDocument.readOnlyString(text, file, PROCESSOR.getLanguageVersion())) {
            RootNode root = PROCESSOR.services().getParser()
                .parse(new Parser.ParserTask(document, SemanticErrorReporter.noop(), REGISTRY));
            rules.apply(root, new FileAnalysisListener() {
                @Override
                public void onRuleViolation(RuleViolation it) {
                    findings.add(new Review.Finding(path, it.getBeginLine(), it.getBeginColumn(),
                        it.getRule().getName(), it.getDescription()));
                }

                /** The instructor's rule set may excuse a finding. The student's source may not. */
                @Override
                public void onSuppressedRuleViolation(Report.SuppressedViolation it) {
                    if (!List.of("Regex", "XPath").contains(it.getSuppressor().getId())) {
                        onRuleViolation(it.getRuleViolation());
                    }
                }
            });
        }
    }
}
