package gradeline.runner;

import com.google.gson.JsonObject;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.DisplayName;
import org.junit.platform.commons.JUnitException;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestIdentifier;

/** Gives the tests of one class ids that hold no package and nothing that a student's code made. */
final class Names {
    /** A node of JUnit's tree. The hint is text that the test's author wrote, never arguments. */
    record Name(String id, String title, String hint, double weight) {}

    private final Name root;
    private final String group;
    private final Map<String, Name> byUniqueId = new HashMap<>();
    private final Set<String> taken = new HashSet<>();

    Names(String id, String group) {
        this.root = new Name(id, "", "", 1);
        this.group = group;
    }

    Name of(TestIdentifier node) {
        return byUniqueId.get(node.getUniqueId());
    }

    /** Names a node whose parent has a name already. The place counts its earlier siblings. */
    Name add(TestIdentifier node, int place) {
        Name known = of(node);
        if (known == null) {
            known = name(node, place);
            byUniqueId.put(node.getUniqueId(), known);
        }
        return known;
    }

    JsonObject planned(TestIdentifier node) {
        Name name = of(node);
        String title = name.title().isEmpty() ? group : name.title();
        JsonObject test = new JsonObject();
        test.addProperty("id", name.id());
        test.addProperty("name", Reporter.shortened(title));
        test.addProperty("group", group);
        test.addProperty("hint", name.hint().isEmpty() ? group : name.hint());
        test.addProperty("weight", name.weight());
        test.addProperty("expands", !node.isTest());
        return test;
    }

    private Name name(TestIdentifier node, int place) {
        int depth = node.getUniqueIdObject().getSegments().size();
        TestSource source = node.getSource().orElse(null);
        if (depth <= 2) {
            return annotated(root, source);
        }
        Name parent = byUniqueId.get(node.getParentId().orElseThrow());
        String segment = node.getUniqueIdObject().getLastSegment().getValue();
        String title = node.getDisplayName();
        if (segment.startsWith("#")) {
            title = (parent.title() + " " + title).strip();
            return new Name(parent.id() + "/" + segment, title, parent.hint(), parent.weight());
        }
        String part = "#" + place;
        String hint = parent.hint();
        if (source instanceof MethodSource method) {
            String plain = withoutArguments(method.getMethodName());
            String types = simpleTypes(method.getMethodParameterTypes());
            part = plain + (types.isEmpty() ? "" : "/(" + types + ")");
            title = title.startsWith(plain + "(") ? plain : title;
            if (hint.isEmpty()) {
                hint = element(source) instanceof AnnotatedElement it
                    && it.isAnnotationPresent(DisplayName.class) ? title : plain;
            }
        } else if (source instanceof ClassSource && segment.equals(title) || isNested(node)) {
            part = segment;
            title = "";
        }
        String id = parent.id() + "/" + part;
        if (!taken.add(id)) {
            id += "#" + place;
        }
        return annotated(new Name(id, title, hint, parent.weight()), source);
    }

    /** JUnit 4's runners append a case's arguments to the method's name. */
    static String withoutArguments(String methodName) {
        return methodName.split("[^\\p{javaJavaIdentifierPart}]", 2)[0];
    }

    private static boolean isNested(TestIdentifier node) {
        return node.getUniqueIdObject().getLastSegment().getType().startsWith("nested-class");
    }

    /** Any annotation of the right name will do, so that tests need no jar of ours to compile. */
    private static Name annotated(Name name, TestSource source) {
        AnnotatedElement element = element(source);
        String hint = value(element, List.of("Hint")) instanceof String text ? text : name.hint();
        double weight = value(element, List.of("Weight", "ScoringWeight")) instanceof Number number
            && Double.isFinite(number.doubleValue()) && number.doubleValue() >= 0
            ? number.doubleValue() : name.weight();
        return new Name(name.id(), name.title(), hint, weight);
    }

    private static AnnotatedElement element(TestSource source) {
        try {
            return source instanceof MethodSource method ? method.getJavaMethod()
                : source instanceof ClassSource type ? type.getJavaClass() : null;
        } catch (JUnitException madeUpByARunner) {
            return null;
        }
    }

    private static Object value(AnnotatedElement element, List<String> annotationNames) {
        for (Annotation it : element == null ? new Annotation[0] : element.getAnnotations()) {
            if (annotationNames.contains(it.annotationType().getSimpleName())) {
                try {
                    var value = it.annotationType().getMethod("value");
                    value.setAccessible(true);
                    return value.invoke(it);
                } catch (ReflectiveOperationException anotherKind) {
                    return null;
                }
            }
        }
        return null;
    }

    private static String simpleTypes(String types) {
        return types == null || types.isEmpty() ? "" : Arrays.stream(types.split(", ?"))
            .map(type -> type.replaceFirst("^(\\[+L)?.*\\.", "$1"))
            .collect(Collectors.joining(","));
    }
}
