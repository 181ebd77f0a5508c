package gradeline.tools;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.ParameterizedTypeTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreeScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Small readings of javac's trees. */
final class Syntax {
    static final Pattern GAP = Pattern.compile("(?s)(?:\\s+|//[^\\n]*|/\\*.*?\\*/)*");
    static final Pattern SIGN = Pattern.compile("&&|\\|\\||(?:>>>|<<|>>|[-+*/%&|^<>=!])=?");

    private Syntax() {}

    static String lastName(Tree tree) {
        return switch (tree) {
            case MemberSelectTree it -> it.getIdentifier().toString();
            case MemberReferenceTree it -> it.getName().toString();
            case ParameterizedTypeTree it -> lastName(it.getType());
            default -> tree.toString();
        };
    }

    /** Without parentheses, or the braces around a single statement. */
    static Tree bare(Tree tree) {
        return switch (tree) {
            case ParenthesizedTree it -> bare(it.getExpression());
            case BlockTree it when it.getStatements().size() == 1 -> bare(it.getStatements().getFirst());
            default -> tree;
        };
    }

    /** The tree, if any, and all that it holds. */
    static List<Tree> walk(Tree root) {
        List<Tree> all = new ArrayList<>();
        new TreeScanner<Void, Void>() {
            @Override
            public Void scan(Tree tree, Void unused) {
                if (tree != null) {
                    all.add(tree);
                }
                return super.scan(tree, unused);
            }
        }.scan(root, null);
        return all;
    }
}
