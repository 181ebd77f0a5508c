package gradeline.tools;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;
import javax.tools.DiagnosticCollector;

/** Lists what code uses and defines, as the compiler resolves it. See the SDK's Survey. */
final class Survey extends TreePathScanner<Void, Void> {
    record Routine(String id, String name, String file, long line) {}

    record Construct(String kind, List<String> names, List<String> implied, String file, long line,
        String inside, boolean own, List<String> calls) {}

    record Found(List<Routine> routines, Set<Construct> constructs) {}

    private static final List<String> NONE = List.of();
    private static final Map<Tree.Kind, List<String>> LOOPS = Map.of(
        Tree.Kind.FOR_LOOP, List.of("for"), Tree.Kind.ENHANCED_FOR_LOOP, List.of("for", "for-each"),
        Tree.Kind.WHILE_LOOP, List.of("while"), Tree.Kind.DO_WHILE_LOOP, List.of("do"));

    private final Found found = new Found(new ArrayList<>(), new LinkedHashSet<>());
    private final Trees trees;
    private final Symbols symbols;
    private CompilationUnitTree unit;
    private String inside = "";

    private Survey(Trees trees, Symbols symbols) {
        this.trees = trees;
        this.symbols = symbols;
    }

    static Found of(Javac.Request request) throws IOException {
        var task = Javac.task(
            request, Javac.files(request), new DiagnosticCollector<>(), new StringWriter());
        var units = task.parse();
        task.analyze();
        Survey survey = new Survey(Trees.instance(task), new Symbols(task, units));
        for (CompilationUnitTree unit : units) {
            survey.unit = unit;
            survey.scan(new TreePath(unit), null);
        }
        return survey.found;
    }

    @Override
    public Void scan(Tree tree, Void unused) {
        if (tree == null) {
            return null;
        }
        TreePath path = new TreePath(getCurrentPath(), tree);
        String outer = inside;
        switch (tree) {
            case ImportTree it -> {
                String name = it.getQualifiedIdentifier().toString().replace(".*", "");
                add("import", List.of(name), NONE, line(tree), symbols.isOwn(name), NONE);
                return null;
            }
            case ClassTree it -> define(trees.getElement(path), tree);
            case MethodTree it -> define(trees.getElement(path), it.getReturnType() == null ? tree
                : it.getReturnType());
            case VariableTree it -> variable(it, trees.getElement(path));
            case IdentifierTree it -> use(path, null);
            case MemberSelectTree it -> use(path, it.getExpression());
            case MemberReferenceTree it -> use(path, it.getQualifierExpression());
            case NewClassTree it -> use(path, null);
            default -> {
                if (LOOPS.containsKey(tree.getKind())) {
                    add("loop", LOOPS.get(tree.getKind()), NONE, line(tree), false, NONE);
                }
            }
        }
        super.scan(tree, unused);
        inside = outer;
        return null;
    }

    /** What a routine defines inside itself counts as run by it. */
    private void define(Element element, Tree at) {
        if (element == null) {
            return;
        }
        String name = Symbols.name(element);
        List<String> id = symbols.id(element);
        if (symbols.isWritten(element)) {
            add("definition", List.of(name), NONE, line(at), true, id);
        }
        if (!id.isEmpty()) {
            inside = id.getFirst();
            found.routines.add(new Routine(inside, name, unit.getSourceFile().getName(), line(at)));
        }
    }

    private void variable(VariableTree tree, Element element) {
        if (!symbols.id(element).isEmpty()) {
            define(element, tree);
        } else if (element != null && element.getKind() != ElementKind.PARAMETER
            && tree.getType() != null && !isInSource(tree.getType())) {
            // Declared with `var`.
            type(symbols.classOf(element.asType()), line(tree), true);
        }
    }

    private void use(TreePath path, ExpressionTree receiver) {
        Tree tree = path.getLeaf();
        boolean written = isInSource(tree);
        long line = receiver != null && written ? lineAt(end(tree) - 1) : line(tree);
        switch (trees.getElement(path)) {
            case TypeElement type when written -> {
                type(type, line, true);
                if (!symbols.needsNoImport(type)) {
                    add("import", List.of(Symbols.name(type)), NONE, line, false, NONE);
                }
            }
            case VariableElement variable when written -> {
                type(symbols.classOf(variable.asType()), line, false);
                if (!symbols.id(variable).isEmpty()) {
                    add("method", List.of(Symbols.name(variable)), NONE, line, true,
                        symbols.id(variable));
                }
            }
            case ExecutableElement method when written || symbols.isOwn(method) -> {
                TypeMirror on = receiver == null ? null
                    : trees.getTypeMirror(new TreePath(path, receiver));
                boolean isVirtual = !(receiver instanceof IdentifierTree it
                    && it.getName().contentEquals("super"));
                call(method, on == null ? null : symbols.classOf(on), isVirtual, line);
            }
            case null, default -> { }
        }
    }

    private void call(ExecutableElement method, TypeElement receiver, boolean isVirtual, long line) {
        TypeElement home = (TypeElement) method.getEnclosingElement();
        TypeElement on = receiver == null ? home : receiver;
        List<String> calls = isVirtual ? symbols.targets(method, on) : symbols.id(method);
        add("method", List.of(Symbols.name(method)), symbols.aliases(method, on), line,
            symbols.isOwn(method), calls);
        type(on, line, false);
        type(home, line, false);
        type(symbols.classOf(method.getReturnType()), line, false);
    }

    private void type(TypeElement type, long line, boolean isNamed) {
        if (type != null) {
            List<String> names = isNamed ? List.of(Symbols.name(type)) : NONE;
            add("class", names, symbols.lineage(type), line, symbols.isOwn(type), NONE);
        }
    }

    private void add(String kind, List<String> names, List<String> implied, long line, boolean own,
        List<String> calls) {
        String file = unit.getSourceFile().getName();
        found.constructs.add(new Construct(kind, names, implied, file, line, inside, own, calls));
    }

    /** The compiler adds trees of its own, such as a default constructor. */
    private boolean isInSource(Tree tree) {
        return end(tree) > 0;
    }

    private long end(Tree tree) {
        return trees.getSourcePositions().getEndPosition(unit, tree);
    }

    private long line(Tree tree) {
        return lineAt(trees.getSourcePositions().getStartPosition(unit, tree));
    }

    private long lineAt(long position) {
        return unit.getLineMap().getLineNumber(Math.max(position, 0));
    }
}
