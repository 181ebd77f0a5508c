package gradeline.tools;

import com.sun.source.tree.*;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.ExecutableElement;

/**
 * Lists a file's sites in the order of their instructions. Bytecode alone doesn't tell `<` from
 * `>=`, nor what the author wrote from what javac added.
 */
final class Sites extends TreePathScanner<Void, Void> {
    private static final Map<String, String> NEGATED =
        Map.of("<", ">=", "<=", ">", ">", "<=", ">=", "<", "==", "!=", "!=", "==");
    private static final Map<String, String> SHIFTED = Map.of("<", "<=", "<=", "<", ">", ">=", ">=", ">");

    private final List<Site> found = new ArrayList<>();
    private final CompilationUnitTree unit;
    private final Trees trees;
    private final String text;
    private final Equivalents equivalents;

    private Sites(CompilationUnitTree unit, Trees trees, String text) {
        this.unit = unit;
        this.trees = trees;
        this.text = text;
        equivalents = new Equivalents(trees);
    }

    static List<Site> of(CompilationUnitTree unit, Trees trees, String text) {
        Sites sites = new Sites(unit, trees, text);
        sites.scan(unit, null);
        return sites.found;
    }

    @Override
    public Void scan(Tree tree, Void unused) {
        if (tree == null || tree instanceof AnnotationTree) {
            return null;
        }
        TreePath path = new TreePath(getCurrentPath(), tree);
        // javac adds the statements of default constructors, which have no place in the text.
        if (end(tree) < 0 && tree instanceof ExpressionStatementTree || equivalents.isConstant(path)) {
            return null;
        }
        super.scan(tree, unused);
        switch (tree) {
            case BinaryTree it -> binary(path, it);
            case CompoundAssignmentTree it -> arithmetic(path, after(it.getVariable()), it.getExpression());
            case UnaryTree it -> unary(path, it);
            case ReturnTree it when it.getExpression() != null -> returning(path, it);
            case ExpressionStatementTree it -> statement(path, it.getExpression());
            default -> { }
        }
        if (isTested(path)) {
            add(path, "equality", start(tree), "this condition reversed");
        }
        return null;
    }

    @Override
    public Void visitForLoop(ForLoopTree loop, Void unused) {
        scan(loop.getInitializer(), unused);
        scan(loop.getCondition(), unused);
        scan(loop.getStatement(), unused);
        return scan(loop.getUpdate(), unused);
    }

    private void binary(TreePath path, BinaryTree tree) {
        int at = after(tree.getLeftOperand());
        String sign = signAt(at);
        if (!NEGATED.containsKey(sign)) {
            arithmetic(path, at, tree.getRightOperand());
        } else if (!SHIFTED.containsKey(sign)) {
            add(path, "equality", at, changed(sign, NEGATED.get(sign)));
        } else {
            String kind = sign.equals("<") || sign.equals(">=") ? "less" : "greater";
            add(path, kind, at, changed(sign, NEGATED.get(sign)),
                equivalents.hasIdleBoundary(path) ? null : changed(sign, SHIFTED.get(sign)));
        }
    }

    private void arithmetic(TreePath path, int at, ExpressionTree right) {
        String written = signAt(at);
        String sign = written.replace("=", "");
        if (Mutator.OTHER_SIGN.containsKey(sign) && !type(path).equals("java.lang.String")) {
            String other = written.replace(sign, Mutator.OTHER_SIGN.get(sign));
            add(path, Mutator.kindOfSign(sign), at,
                Equivalents.isNeutral(sign, right) ? null : changed(written, other));
        }
    }

    private void unary(TreePath path, UnaryTree tree) {
        int operandEnd = after(tree.getExpression());
        switch (tree.getKind()) {
            case PREFIX_INCREMENT -> add(path, "sum", start(tree), changed("++", "--"));
            case PREFIX_DECREMENT -> add(path, "sum", start(tree), changed("--", "++"));
            case POSTFIX_INCREMENT -> add(path, "sum", operandEnd, changed("++", "--"));
            case POSTFIX_DECREMENT -> add(path, "sum", operandEnd, changed("--", "++"));
            case UNARY_MINUS -> add(path, "minus", start(tree), "this `-` left out");
            case BITWISE_COMPLEMENT -> add(path, "^", start(tree));
            default -> { }
        }
    }

    private void returning(TreePath path, ReturnTree tree) {
        TreePath owner = path;
        while (!(owner.getLeaf() instanceof MethodTree || owner.getLeaf() instanceof LambdaExpressionTree)) {
            owner = owner.getParentPath();
        }
        List<String> values = trees.getElement(owner) instanceof ExecutableElement method
            ? equivalents.otherResults(method.getReturnType(), new TreePath(path, tree.getExpression()))
            : List.of();
        String[] changes = values.stream().map(it -> "`" + it + "` returned").toArray(String[]::new);
        add(path, "return", start(tree), changes).values.addAll(values);
    }

    private void statement(TreePath path, ExpressionTree tree) {
        TreePath inner = new TreePath(path, tree);
        if (tree instanceof MethodInvocationTree call) {
            String name = Syntax.lastName(call.getMethodSelect());
            add(inner, "call " + name, start(tree),
                Equivalents.isOutput(call) ? null : "the call to `" + name + "` left out");
        } else if (tree instanceof AssignmentTree assignment) {
            var variable = trees.getElement(new TreePath(inner, assignment.getVariable()));
            if (variable != null && variable.getKind().isField()) {
                String name = variable.getSimpleName().toString();
                add(inner, "field " + name, start(tree),
                    Equivalents.isDefault(assignment.getExpression()) && routine(path).equals("<init>")
                        ? null : "the assignment to `" + name + "` left out");
            }
        }
    }

    /** Whether it is a truth value that a jump tests as it stands, such as `list.isEmpty()`. */
    private boolean isTested(TreePath path) {
        Tree tree = path.getLeaf();
        if (!(tree instanceof ExpressionTree) || tree instanceof ParenthesizedTree || isLogic(tree)
            || tree instanceof ConditionalExpressionTree
            || tree instanceof BinaryTree it && NEGATED.containsKey(signAt(after(it.getLeftOperand())))) {
            return false;
        }
        while (path.getParentPath().getLeaf() instanceof ParenthesizedTree) {
            path = path.getParentPath();
        }
        return switch (path.getParentPath().getLeaf()) {
            case IfTree _, WhileLoopTree _, DoWhileLoopTree _ -> true;
            case ForLoopTree it -> it.getCondition() == path.getLeaf();
            case ConditionalExpressionTree it -> it.getCondition() == path.getLeaf();
            case AssertTree it -> it.getCondition() == path.getLeaf();
            case Tree parent -> isLogic(parent);
        };
    }

    private static boolean isLogic(Tree tree) {
        return tree.getKind() == Tree.Kind.CONDITIONAL_AND || tree.getKind() == Tree.Kind.CONDITIONAL_OR
            || tree.getKind() == Tree.Kind.LOGICAL_COMPLEMENT;
    }

    /** A change that is null is not made. */
    private Site add(TreePath path, String kind, int at, String... changes) {
        TreePath statement = path;
        while (!(statement.getLeaf() instanceof StatementTree)) {
            statement = statement.getParentPath();
        }
        TreePath owner = path;
        while (!(owner.getLeaf() instanceof ClassTree || owner.getLeaf() instanceof LambdaExpressionTree)) {
            owner = owner.getParentPath();
        }
        Site site = new Site(kind, owner.getLeaf() instanceof LambdaExpressionTree,
            line(start(statement.getLeaf())), line(end(path.getLeaf())));
        int column = text.codePointCount(text.lastIndexOf('\n', at - 1) + 1, at) + 1;
        for (String change : Equivalents.isUnobserved(path) ? new String[0] : changes) {
            if (change != null) {
                site.mutants.add(new Site.Mutant(
                    unit.getSourceFile().getName(), line(at), column, routine(path), change));
            }
        }
        found.add(site);
        return site;
    }

    private static String routine(TreePath path) {
        for (Tree tree : path) {
            if (tree instanceof MethodTree method) {
                return method.getName().toString();
            }
        }
        return "";
    }

    private static String changed(String sign, String other) {
        return "`" + sign + "` changed to `" + other + "`";
    }

    /** Where the next token starts. */
    private int after(Tree tree) {
        var gap = Syntax.GAP.matcher(text).region(end(tree), text.length());
        return gap.lookingAt() ? gap.end() : end(tree);
    }

    private String signAt(int at) {
        var sign = Syntax.SIGN.matcher(text).region(at, text.length());
        return sign.lookingAt() ? sign.group() : "";
    }

    private String type(TreePath path) {
        return String.valueOf(trees.getTypeMirror(path));
    }

    private int start(Tree tree) {
        return (int) Math.max(trees.getSourcePositions().getStartPosition(unit, tree), 0);
    }

    private int end(Tree tree) {
        return (int) trees.getSourcePositions().getEndPosition(unit, tree);
    }

    private long line(int offset) {
        return unit.getLineMap().getLineNumber(offset);
    }
}
