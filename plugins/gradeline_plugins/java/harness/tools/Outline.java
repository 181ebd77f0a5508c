package gradeline.tools;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import javax.tools.DiagnosticCollector;

/** Lists where each import and member of a file stands. It needs the file only to half parse. */
final class Outline {
    /** Offsets count code points. `body` is where a stub may start, or -1. */
    record Member(String kind, String name, List<String> owners, int start, int end, int body,
        Set<Long> lines, int branches) {}

    record Files(Map<String, List<Member>> files) {}

    private static final Set<Tree.Kind> FORKS = Set.of(
        Tree.Kind.IF, Tree.Kind.WHILE_LOOP, Tree.Kind.DO_WHILE_LOOP, Tree.Kind.FOR_LOOP,
        Tree.Kind.ENHANCED_FOR_LOOP, Tree.Kind.CONDITIONAL_EXPRESSION, Tree.Kind.CONDITIONAL_AND,
        Tree.Kind.CONDITIONAL_OR);

    private final CompilationUnitTree unit;
    private final SourcePositions positions;
    private final Memory.Source source;
    private final List<Member> members = new ArrayList<>();

    private Outline(CompilationUnitTree unit, SourcePositions positions, Memory.Source source) {
        this.unit = unit;
        this.positions = positions;
        this.source = source;
    }

    static Files of(Javac.Request request) throws IOException {
        var task = Javac.task(
            request, Javac.files(request), new DiagnosticCollector<>(), new StringWriter());
        SourcePositions positions = Trees.instance(task).getSourcePositions();
        Map<String, List<Member>> files = new LinkedHashMap<>();
        for (CompilationUnitTree unit : task.parse()) {
            String path = unit.getSourceFile().getName();
            var source = new Memory.Source(path, request.sources().get(path));
            Outline outline = new Outline(unit, positions, source);
            unit.getImports().forEach(it -> outline.add("import", "", List.of(), it, -1));
            unit.getTypeDecls().forEach(it -> outline.visit(it, List.of()));
            files.put(path, outline.members);
        }
        return new Files(files);
    }

    private void visit(Tree tree, List<String> owners) {
        switch (tree) {
            case ClassTree type -> {
                String name = type.getSimpleName().toString();
                add("class", name, owners, type, -1);
                List<String> inside = new ArrayList<>(owners);
                inside.add(name);
                for (Tree member : type.getMembers()) {
                    if (!(member instanceof VariableTree field && isPartOfHeader(type, field))) {
                        visit(member, inside);
                    }
                }
            }
            case MethodTree it -> add("method", it.getName().toString(), owners, it, body(it.getBody()));
            case BlockTree it -> add("block", "", owners, it, body(it));
            case VariableTree it -> add("field", it.getName().toString(), owners, it, -1);
            default -> { }
        }
    }

    /** Enum constants and record components can't be taken out by themselves. */
    private boolean isPartOfHeader(ClassTree type, VariableTree field) {
        int end = end(field);
        return (type.getKind() == Tree.Kind.ENUM || type.getKind() == Tree.Kind.RECORD)
            && (end == 0 || source.getCharContent(true).toString().codePoints().skip(end - 1)
                .findFirst().orElse(0) != ';');
    }

    /** Just inside the brace, or past a constructor's call of another, which has to stay. */
    private int body(BlockTree block) {
        if (block == null) {
            return -1;
        }
        for (StatementTree statement : block.getStatements()) {
            if (statement instanceof ExpressionStatementTree it
                && it.getExpression() instanceof MethodInvocationTree call
                && Set.of("this", "super").contains(call.getMethodSelect().toString())) {
                return end(statement);
            }
        }
        int start = (int) positions.getStartPosition(unit, block);
        return source.codePoints(source.getCharContent(true).toString().indexOf('{', start) + 1);
    }

    private int end(Tree tree) {
        return source.codePoints(positions.getEndPosition(unit, tree));
    }

    /** Also counts what JaCoCo would have counted, had the member compiled. */
    private void add(String kind, String name, List<String> owners, Tree member, int body) {
        Set<Long> lines = new TreeSet<>();
        int[] branches = {0};
        if (!kind.equals("class")) {
            new TreeScanner<Void, Void>() {
                @Override
                public Void scan(Tree tree, Void unused) {
                    if (tree != null && isExecutable(tree)) {
                        long start = positions.getStartPosition(unit, tree);
                        lines.add(unit.getLineMap().getLineNumber(Math.max(start, 0)));
                    }
                    if (tree != null) {
                        branches[0] += FORKS.contains(tree.getKind()) ? 2
                            : tree instanceof CaseTree ? 1 : 0;
                    }
                    return super.scan(tree, unused);
                }
            }.scan(member, null);
        }
        int start = source.codePoints(positions.getStartPosition(unit, member));
        members.add(new Member(kind, name, owners, start, end(member), body, lines, branches[0]));
    }

    private static boolean isExecutable(Tree tree) {
        return switch (tree.getKind()) {
            case VARIABLE -> ((VariableTree) tree).getInitializer() != null;
            case BLOCK, EMPTY_STATEMENT, TRY, CLASS -> false;
            default -> tree instanceof StatementTree;
        };
    }
}
