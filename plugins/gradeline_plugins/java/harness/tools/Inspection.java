package gradeline.tools;

import com.sun.source.tree.*;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import javax.lang.model.element.Modifier;
import javax.tools.DiagnosticCollector;

/** Reads test code: each method, whether it asserts, and what is wrong with how it does. */
final class Inspection {
    record Smell(String rule, String file, long line) {}

    /** The type is a binary name. `runnable` is false for a private or static method. */
    record Method(String type, String name, long line, Set<String> annotations, boolean runnable,
        boolean asserts, Set<String> calls, List<Smell> smells) {}

    record Type(String name, Set<String> annotations) {}

    record Read(List<Type> types, List<Method> methods) {}

    /** JUnit's, Hamcrest's, AssertJ's and Mockito's, and the `expect` of JUnit 4's rule. */
    private static final Pattern ASSERTION = Pattern.compile("assert.*|fail");
    private static final Pattern OTHER_ASSERTION =
        Pattern.compile("(Mockito\\.)?(verify.*|then)|\\w+\\.expect(Message)?");
    private static final Pattern CATCHES_FAILURES =
        Pattern.compile(".*\\b(Throwable|Error|Assertion\\w*Error)\\b.*");

    private final String file;
    private final ToLongFunction<Tree> lines;
    private final boolean hasEquals;
    private final Read read;

    private Inspection(String file, ToLongFunction<Tree> lines, boolean hasEquals, Read read) {
        this.file = file;
        this.lines = lines;
        this.hasEquals = hasEquals;
        this.read = read;
    }

    /** The request's names are those of the methods that the tested code has. */
    static Read of(Javac.Request request) throws IOException {
        var task = Javac.task(
            request, Javac.files(request), new DiagnosticCollector<>(), new StringWriter());
        var positions = Trees.instance(task).getSourcePositions();
        Read read = new Read(new ArrayList<>(), new ArrayList<>());
        for (CompilationUnitTree unit : task.parse()) {
            ToLongFunction<Tree> lines = tree -> {
                Tree first = tree instanceof MethodTree it && it.getReturnType() != null
                    ? it.getReturnType() : tree;
                return unit.getLineMap().getLineNumber(Math.max(positions.getStartPosition(unit, first), 0));
            };
            var inspection = new Inspection(
                unit.getSourceFile().getName(), lines, request.names().contains("equals"), read);
            String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
            unit.getTypeDecls().forEach(it -> inspection.type(it, prefix));
        }
        return read;
    }

    private void type(Tree tree, String prefix) {
        if (tree instanceof ClassTree type) {
            String name = prefix + type.getSimpleName();
            read.types().add(new Type(name, annotations(type.getModifiers())));
            for (Tree member : type.getMembers()) {
                if (member instanceof MethodTree method) {
                    read.methods().add(method(name, method));
                }
                type(member, name + "$");
            }
        }
    }

    private Method method(String type, MethodTree method) {
        List<Smell> smells = new ArrayList<>();
        Set<Tree> muffled = new HashSet<>();
        Set<String> calls = new HashSet<>();
        boolean asserts = method.getModifiers().getAnnotations().stream()
            .anyMatch(it -> it.getArguments().toString().matches("(?s).*\\bexpected = .*"));
        for (Tree tree : Syntax.walk(method.getBody())) {
            if (tree instanceof TryTree attempt) {
                attempt.getCatches().stream().filter(it -> swallows(attempt, it, muffled))
                    .forEach(it -> smells.add(new Smell("SwallowedException", file, lines.applyAsLong(it))));
            } else if (isAssertion(tree) && cannotFail(tree)) {
                smells.add(new Smell("AssertionCannotFail", file, lines.applyAsLong(tree)));
            } else if (!muffled.contains(tree)) {
                asserts |= isAssertion(tree);
                if (tree instanceof MethodInvocationTree || tree instanceof MemberReferenceTree) {
                    calls.add(Syntax.lastName(
                        tree instanceof MethodInvocationTree it ? it.getMethodSelect() : tree));
                }
            }
        }
        Set<Modifier> flags = method.getModifiers().getFlags();
        return new Method(type, method.getName().toString(), lines.applyAsLong(method),
            annotations(method.getModifiers()),
            !flags.contains(Modifier.PRIVATE) && !flags.contains(Modifier.STATIC), asserts, calls, smells);
    }

    /** Adds to `muffled` the code whose failures this catch would hide. */
    private static boolean swallows(TryTree attempt, CatchTree handler, Set<Tree> muffled) {
        if (Syntax.walk(handler.getBlock()).stream().anyMatch(Inspection::reacts)) {
            return false;
        }
        List<Tree> body = Syntax.walk(attempt.getBlock());
        if (CATCHES_FAILURES.matcher(handler.getParameter().getType().toString()).matches()) {
            muffled.addAll(body);
            return true;
        }
        return body.stream().noneMatch(Inspection::alwaysFails);
    }

    private static boolean reacts(Tree tree) {
        return switch (tree) {
            case MethodInvocationTree call when !isAssertion(call) ->
                call.getMethodSelect() instanceof IdentifierTree;
            case AssignmentTree _, CompoundAssignmentTree _, ReturnTree _, ContinueTree _ -> true;
            case UnaryTree it -> it.getKind().name().endsWith("CREMENT");
            default -> isAssertion(tree);
        };
    }

    private static boolean isAssertion(Tree tree) {
        return tree instanceof AssertTree || tree instanceof ThrowTree
            || tree instanceof MethodInvocationTree call
                && (ASSERTION.matcher(Syntax.lastName(call.getMethodSelect())).matches()
                    || OTHER_ASSERTION.matcher(call.getMethodSelect().toString()).matches());
    }

    private static boolean alwaysFails(Tree tree) {
        return tree instanceof ThrowTree || isAssertion(tree)
            && tree.toString()
                .matches("(?s)(\\w+\\.)*(fail\\(|assertTrue\\(false|assertFalse\\(true|assert false).*");
    }

    private boolean cannotFail(Tree assertion) {
        if (assertion instanceof AssertTree it) {
            return isAlways(true, it.getCondition());
        }
        if (!(assertion instanceof MethodInvocationTree call) || call.getArguments().isEmpty()) {
            return false;
        }
        List<? extends ExpressionTree> given = call.getArguments();
        // JUnit 4 takes a message first, and JUnit 5 last.
        return switch (Syntax.lastName(call.getMethodSelect())) {
            case "assertTrue" -> given.stream().anyMatch(it -> isAlways(true, it));
            case "assertFalse" -> given.stream().anyMatch(it -> isAlways(false, it));
            case "assertNull" -> given.size() == 1 && given.getFirst().getKind() == Tree.Kind.NULL_LITERAL;
            case "assertNotNull" -> given.stream().allMatch(Inspection::isLiteral)
                || given.size() == 1 && given.getFirst() instanceof NewClassTree;
            case "assertEquals", "assertSame", "assertArrayEquals", "assertNotEquals" ->
                given.stream().allMatch(Inspection::isLiteral)
                    || !call.toString().contains("assertNot") && given.size() >= 2
                        && isSame(given.get(0), given.get(1));
            default -> false;
        };
    }

    private boolean isAlways(boolean value, Tree condition) {
        return switch (Syntax.bare(condition)) {
            case LiteralTree it -> Boolean.valueOf(value).equals(it.getValue());
            case UnaryTree it -> it.getKind() == Tree.Kind.LOGICAL_COMPLEMENT
                && isAlways(!value, it.getExpression());
            case BinaryTree it
                when it.getKind() == (value ? Tree.Kind.CONDITIONAL_OR : Tree.Kind.CONDITIONAL_AND) ->
                isAlways(value, it.getLeftOperand()) || isAlways(value, it.getRightOperand());
            case BinaryTree it -> isLiteral(it)
                || it.getKind() == (value ? Tree.Kind.EQUAL_TO : Tree.Kind.NOT_EQUAL_TO)
                    && isSame(it.getLeftOperand(), it.getRightOperand());
            default -> false;
        };
    }

    /** A call may give something else the second time, and `x.equals(x)` may be what is tested. */
    private boolean isSame(Tree left, Tree right) {
        return !hasEquals && left.toString().equals(right.toString()) && Syntax.walk(left).stream()
            .noneMatch(it -> it instanceof MethodInvocationTree || it instanceof NewClassTree);
    }

    private static boolean isLiteral(Tree tree) {
        return Syntax.walk(tree).stream().allMatch(it -> it instanceof LiteralTree
            || it instanceof BinaryTree || it instanceof UnaryTree || it instanceof ParenthesizedTree);
    }

    private static Set<String> annotations(ModifiersTree modifiers) {
        Set<String> names = new HashSet<>();
        modifiers.getAnnotations().forEach(it -> names.add(Syntax.lastName(it.getAnnotationType())));
        return names;
    }
}
