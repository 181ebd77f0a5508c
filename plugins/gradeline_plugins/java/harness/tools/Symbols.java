package gradeline.tools;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** What a survey needs to know of classes and methods: their names, owners and relatives. */
final class Symbols {
    private final Elements elements;
    private final Types types;
    /** The author's classes and packages. */
    private final Set<String> ownNames = new HashSet<>();
    private final Map<Element, String> ids = new LinkedHashMap<>();
    private final Map<TypeElement, Set<TypeElement>> ancestors = new HashMap<>();

    Symbols(JavacTask task, Iterable<? extends CompilationUnitTree> units) {
        elements = task.getElements();
        types = task.getTypes();
        Trees trees = Trees.instance(task);
        var declarations = new TreePathScanner<Void, Void>() {
            @Override
            public Void visitClass(ClassTree tree, Void unused) {
                if (trees.getElement(getCurrentPath()) instanceof TypeElement type) {
                    ownNames.add(name(type));
                    ownNames.add(name(elements.getPackageOf(type)));
                }
                return super.visitClass(tree, unused);
            }

            @Override
            public Void visitMethod(MethodTree tree, Void unused) {
                number(trees.getElement(getCurrentPath()));
                return super.visitMethod(tree, unused);
            }

            /** A field that holds a lambda is a method in all but name. */
            @Override
            public Void visitVariable(VariableTree tree, Void unused) {
                if (getCurrentPath().getParentPath().getLeaf() instanceof ClassTree
                    && (tree.getInitializer() instanceof LambdaExpressionTree
                        || tree.getInitializer() instanceof MemberReferenceTree)) {
                    number(trees.getElement(getCurrentPath()));
                }
                return super.visitVariable(tree, unused);
            }
        };
        units.forEach(unit -> declarations.scan(unit, null));
    }

    /** Qualified. A constructor is called as its class is, and an anonymous class `new`. */
    static String name(Element element) {
        if (element instanceof PackageElement home) {
            return home.getQualifiedName().toString();
        }
        Element outer = element.getEnclosingElement();
        Element named = element.getKind() == ElementKind.CONSTRUCTOR ? outer : element;
        String simple = named.getSimpleName().isEmpty() ? "new" : named.getSimpleName().toString();
        String prefix = outer == null ? "" : name(outer);
        return prefix.isEmpty() ? simple : prefix + "." + simple;
    }

    /** Its id if it is one of the author's routines, and else nothing. */
    List<String> id(Element element) {
        return ids.containsKey(element) ? List.of(ids.get(element)) : List.of();
    }

    boolean isWritten(Element element) {
        return elements.getOrigin(element) == Elements.Origin.EXPLICIT;
    }

    boolean isOwn(Element element) {
        return isOwn(name(element instanceof TypeElement ? element : element.getEnclosingElement()));
    }

    boolean isOwn(String name) {
        return ownNames.contains(name);
    }

    boolean needsNoImport(TypeElement type) {
        return isOwn(type) || name(elements.getPackageOf(type)).equals("java.lang");
    }

    /** The class of a value, or of an array's elements. Null for any other type. */
    TypeElement classOf(TypeMirror type) {
        if (type instanceof ArrayType array) {
            return classOf(array.getComponentType());
        }
        boolean hasClass = Set.of(TypeKind.DECLARED, TypeKind.TYPEVAR, TypeKind.INTERSECTION)
            .contains(type.getKind());
        return hasClass && types.asElement(types.erasure(type)) instanceof TypeElement it ? it : null;
    }

    /** The names of a class and of all that it extends or implements. */
    List<String> lineage(TypeElement type) {
        return ancestorsOf(type).stream().map(Symbols::name).toList();
    }

    /** The method's name in each class of the receiver's lineage that has it. */
    List<String> aliases(ExecutableElement method, TypeElement receiver) {
        Set<TypeElement> declaring = new HashSet<>(ancestorsOf(receiver));
        declaring.removeIf(type -> type.getEnclosedElements().stream()
            .noneMatch(it -> it.getKind() == ElementKind.METHOD
                && it.getSimpleName().equals(method.getSimpleName())));
        return ancestorsOf(receiver).stream()
            .filter(type -> ancestorsOf(type).stream().anyMatch(declaring::contains))
            .map(type -> name(type) + "." + method.getSimpleName())
            .toList();
    }

    /**
     * The routines that a call may run. A call through one of the JDK's types, such as an
     * iterator's `next`, is not taken to reach the author's overrides: it seldom does.
     */
    List<String> targets(ExecutableElement method, TypeElement receiver) {
        List<String> found = new ArrayList<>(id(method));
        if (!name(receiver).startsWith("java.")) {
            ids.forEach((element, id) -> {
                if (element instanceof ExecutableElement other
                    && other.getSimpleName().equals(method.getSimpleName())
                    && other.getEnclosingElement() instanceof TypeElement home
                    && ancestorsOf(home).contains(receiver)
                    && elements.overrides(other, method, home)) {
                    found.add(id);
                }
            });
        }
        return found;
    }

    private void number(Element element) {
        if (element != null) {
            ids.put(element, String.valueOf(ids.size()));
        }
    }

    private Set<TypeElement> ancestorsOf(TypeElement type) {
        Set<TypeElement> all = ancestors.get(type);
        if (all == null) {
            all = new LinkedHashSet<>(List.of(type));
            ancestors.put(type, all);
            for (TypeMirror parent : types.directSupertypes(type.asType())) {
                if (classOf(parent) instanceof TypeElement it) {
                    all.addAll(ancestorsOf(it));
                }
            }
        }
        return all;
    }
}
