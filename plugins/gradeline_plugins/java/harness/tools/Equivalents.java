package gradeline.tools;

import com.sun.source.tree.*;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;

/** Knows the kinds of change that no test could notice, or that none should have to. */
final class Equivalents {
    private static final Pattern OUTPUT = Pattern.compile(
        "System\\.out\\..*|IO\\.print.*"
            + "|.*\\.(printStackTrace|close|flush|ensureCapacity|trimToSize)");
    private static final Pattern ASIDE = Pattern.compile("System\\.err\\..*|Thread\\.sleep"
        + "|(?i:log|logger)\\.(log|trace|debug|fine\\w*|info|warn(ing)?|error|severe)");
    private static final Pattern SIZED = Pattern.compile(
        "StringBuilder|StringBuffer|ArrayList|ArrayDeque|PriorityQueue|(Linked)?Hash(Map|Set)");
    private static final Pattern DEFAULT = Pattern.compile("0(\\.0)?[LFD]?|false|null");
    private static final Pattern EMPTY = Pattern.compile(
        "(List|Set|Map)\\.of\\(\\)|Collections\\.empty\\w+\\(\\)|Optional\\.empty\\(\\)|new \\w+<.*>\\(\\)");

    private final Trees trees;

    Equivalents(Trees trees) {
        this.trees = trees;
    }

    /** Whether javac works it out, and so makes no instructions for its operators. */
    boolean isConstant(TreePath path) {
        return switch (path.getLeaf()) {
            case LiteralTree it -> it.getValue() != null;
            case ParenthesizedTree it -> isConstant(new TreePath(path, it.getExpression()));
            case TypeCastTree it -> isConstant(new TreePath(path, it.getExpression()));
            case UnaryTree it -> isConstant(new TreePath(path, it.getExpression()));
            case BinaryTree it -> isConstant(new TreePath(path, it.getRightOperand()))
                && isConstant(new TreePath(path, it.getLeftOperand()));
            case IdentifierTree _, MemberSelectTree _ ->
                trees.getElement(path) instanceof VariableElement it && it.getConstantValue() != null;
            default -> false;
        };
    }

    /** Code that only words an error, logs, asserts, tests, hashes or sizes a collection. */
    static boolean isUnobserved(TreePath path) {
        for (Tree tree : path) {
            if (tree instanceof ThrowTree || tree instanceof AssertTree
                || tree instanceof MethodTree it && (it.getName().contentEquals("hashCode")
                    || it.getModifiers().getAnnotations().toString().contains("Test"))
                || tree instanceof MethodInvocationTree call
                    && ASIDE.matcher(call.getMethodSelect().toString()).matches()) {
                return true;
            }
        }
        return path.getParentPath().getLeaf() instanceof NewClassTree made
            && SIZED.matcher(Syntax.lastName(made.getIdentifier())).matches();
    }

    static boolean isOutput(MethodInvocationTree call) {
        return OUTPUT.matcher(call.getMethodSelect().toString()).matches();
    }

    static boolean isDefault(Tree value) {
        return DEFAULT.matcher(value.toString()).matches();
    }

    /** As in `x + 0` and `x * 1.0`. */
    static boolean isNeutral(String sign, ExpressionTree right) {
        return Syntax.bare(right) instanceof LiteralTree it && it.getValue() instanceof Number number
            && number.doubleValue() == (sign.equals("*") || sign.equals("/") ? 1 : 0)
            && !sign.equals("&") && !sign.equals("|");
    }

    /** Whether the case of equal operands was dealt with earlier, or comes out the same both ways. */
    boolean hasIdleBoundary(TreePath path) {
        BinaryTree comparison = (BinaryTree) path.getLeaf();
        Set<String> operands = texts(comparison.getLeftOperand(), comparison.getRightOperand());
        TreePath user = path.getParentPath();
        while (user.getLeaf() instanceof ParenthesizedTree) {
            user = user.getParentPath();
        }
        return isDecided(path, operands) || switch (user.getLeaf()) {
            case ConditionalExpressionTree it ->
                picks(it.getTrueExpression(), operands) && picks(it.getFalseExpression(), operands);
            case IfTree it -> switch (Syntax.bare(it.getThenStatement())) {
                case ReturnTree result ->
                    result.getExpression() != null && picks(result.getExpression(), operands);
                case ExpressionStatementTree only -> only.getExpression() instanceof AssignmentTree set
                    && picks(set.getExpression(), operands) && picks(set.getVariable(), operands);
                default -> false;
            };
            default -> false;
        };
    }

    /** What a mutant can return in place of a value, as source. */
    List<String> otherResults(TypeMirror type, TreePath value) {
        String written = Syntax.bare(value.getLeaf()).toString();
        String name = type.toString().replaceFirst("<.*>", "").replaceFirst("^java\\.(lang|util)\\.", "");
        List<String> others = switch (name) {
            case "boolean" -> List.of("true", "false");
            case "byte", "short", "int", "long", "float", "double" -> List.of(isZero(value) ? "1" : "0");
            case "char" -> List.of("'?'");
            case "String" -> List.of(written.equals("\"\"") ? "null" : "\"\"");
            case "List", "Set", "Map" -> List.of(EMPTY.matcher(written).matches() ? "null" : name + ".of()");
            case "Optional" -> List.of(EMPTY.matcher(written).matches() ? "null" : "Optional.empty()");
            default -> List.of("null");
        };
        return others.stream().filter(it -> !it.equals(written)).toList();
    }

    private boolean isZero(TreePath value) {
        return isDefault(Syntax.bare(value.getLeaf()))
            || trees.getElement(value) instanceof VariableElement it
                && it.getConstantValue() instanceof Number number && number.doubleValue() == 0;
    }

    /** As the `<` in `if (a == b) … else if (a < b)`. */
    private static boolean isDecided(TreePath path, Set<String> operands) {
        for (Tree tree : path) {
            if (tree instanceof MethodTree) {
                return Syntax.walk(tree).stream().takeWhile(it -> it != path.getLeaf())
                    .anyMatch(it -> it instanceof BinaryTree earlier
                        && (it.getKind() == Tree.Kind.EQUAL_TO || it.getKind() == Tree.Kind.NOT_EQUAL_TO)
                        && texts(earlier.getLeftOperand(), earlier.getRightOperand()).equals(operands));
            }
        }
        return false;
    }

    /** Whether it is one of the operands, or its negative where the other is 0. */
    private static boolean picks(Tree value, Set<String> operands) {
        String text = Syntax.bare(value).toString();
        return operands.contains(text)
            || operands.contains("0") && text.startsWith("-") && operands.contains(text.substring(1));
    }

    private static Set<String> texts(Tree left, Tree right) {
        return Set.copyOf(List.of(Syntax.bare(left).toString(), Syntax.bare(right).toString()));
    }
}
