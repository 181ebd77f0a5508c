package student.testingsupport;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Lets a test use classes and members by name, so that it compiles whatever the student wrote. */
public class ReflectionSupport {
    /** The grader makes hints of how these messages begin: see messages.py. */
    public static class ReflectionError extends AssertionError {
        ReflectionError(String kind, String name, String detail) {
            super("Your code has no fitting " + kind + " " + name + ". " + detail);
        }
    }

    public enum VisibilityConstraint {
        DECLARED_PRIVATE(0, 0), DECLARED_PACKAGE(1, 1), DECLARED_PROTECTED(2, 2), DECLARED_PUBLIC(3, 3),
        AT_LEAST_PROTECTED(2, 3), AT_LEAST_PACKAGE(1, 3), ANY_VISIBILITY(0, 3);

        private final int least;
        private final int most;

        VisibilityConstraint(int least, int most) {
            this.least = least;
            this.most = most;
        }

        public boolean accepts(int modifiers) {
            int openness = Modifier.isPublic(modifiers) ? 3
                : Modifier.isProtected(modifiers) ? 2 : Modifier.isPrivate(modifiers) ? 0 : 1;
            return least <= openness && openness <= most;
        }

        public boolean accepts(Member member) {
            return accepts(member.getModifiers());
        }
    }

    private static final VisibilityConstraint PUBLIC = VisibilityConstraint.DECLARED_PUBLIC;

    private ReflectionSupport() {}

    /** The first of these that exists. */
    public static Class<?> getClassForName(String... names) {
        for (String name : names) {
            try {
                return Thread.currentThread().getContextClassLoader().loadClass(name);
            } catch (ClassNotFoundException tryTheNext) {
                continue;
            }
        }
        throw new ReflectionError("class", names[0], "Check its name and its package.");
    }

    public static Constructor<?> getMatchingConstructor(Class<?> type, Class<?>... arguments) {
        return getMatchingConstructor(type, PUBLIC, arguments);
    }

    public static Constructor<?> getMatchingConstructor(
        Class<?> type, VisibilityConstraint visibility, Class<?>... arguments) {
        List<Constructor<?>> all = new ArrayList<>(List.of(type.getDeclaredConstructors()));
        all.removeIf(it -> !visibility.accepts(it));
        return opened(Overloads.best(all, arguments), "constructor for", type.getSimpleName());
    }

    public static Method getMethod(Class<?> type, String name, Class<?>... parameters) {
        return getMethod(type, PUBLIC, name, parameters);
    }

    public static Method getMethod(
        Class<?> type, VisibilityConstraint visibility, String name, Class<?>... parameters) {
        List<Method> all = methods(type, visibility, name);
        all.removeIf(it -> !List.of(it.getParameterTypes()).equals(List.of(parameters)));
        return opened(all.isEmpty() ? null : all.get(0), "method", name);
    }

    public static Method getMatchingMethod(Class<?> type, String name, Class<?>... arguments) {
        return getMatchingMethod(type, PUBLIC, name, arguments);
    }

    public static Method getMatchingMethod(
        Class<?> type, VisibilityConstraint visibility, String name, Class<?>... arguments) {
        return opened(Overloads.best(methods(type, visibility, name), arguments), "method", name);
    }

    public static Field getField(Class<?> owner, Class<?> type, String name) {
        for (Class<?> at = owner; at != null; at = at.getSuperclass()) {
            for (Field field : at.getDeclaredFields()) {
                if (field.getName().equals(name) && (type == null || Overloads.fits(field.getType(), type))) {
                    return opened(field, "field", name);
                }
            }
        }
        return opened(null, "field", name);
    }

    public static <T> T create(Constructor<T> constructor, Object... arguments) {
        return unchecked(() -> thrown(() -> constructor.newInstance(arguments)));
    }

    public static <T> T create(Class<T> type, Object... arguments) {
        return unchecked(() -> createEx(type, arguments));
    }

    public static Object create(String className, Object... arguments) {
        return create(getClassForName(className), arguments);
    }

    public static Object createEx(Constructor<?> constructor, Object... arguments) throws Exception {
        return thrown(() -> constructor.newInstance(arguments));
    }

    public static <T> T createEx(Class<T> type, Object... arguments) throws Exception {
        return type.cast(createEx(getMatchingConstructor(type, Overloads.typesOf(arguments)), arguments));
    }

    public static Object createEx(String className, Object... arguments) throws Exception {
        return createEx(getClassForName(className), arguments);
    }

    public static Object invoke(Object receiver, Method method, Object... arguments) {
        return unchecked(() -> invokeEx(receiver, method, arguments));
    }

    public static void invoke(Object receiver, String name, Object... arguments) {
        invoke(receiver, PUBLIC, void.class, name, arguments);
    }

    public static void invoke(
        Object receiver, VisibilityConstraint visibility, String name, Object... arguments) {
        invoke(receiver, visibility, void.class, name, arguments);
    }

    public static <T> T invoke(Object receiver, Class<T> result, String name, Object... arguments) {
        return invoke(receiver, PUBLIC, result, name, arguments);
    }

    public static <T> T invoke(
        Object receiver, VisibilityConstraint visibility, Class<T> result, String name, Object... arguments) {
        return unchecked(() -> invokeEx(receiver, visibility, result, name, arguments));
    }

    public static Object invokeEx(Object receiver, Method method, Object... arguments) throws Exception {
        return thrown(() -> method.invoke(receiver, arguments));
    }

    public static void invokeEx(Object receiver, String name, Object... arguments) throws Exception {
        invokeEx(receiver, PUBLIC, void.class, name, arguments);
    }

    public static void invokeEx(
        Object receiver, VisibilityConstraint visibility, String name, Object... arguments) throws Exception {
        invokeEx(receiver, visibility, void.class, name, arguments);
    }

    public static <T> T invokeEx(Object receiver, Class<T> result, String name, Object... arguments)
        throws Exception {
        return invokeEx(receiver, PUBLIC, result, name, arguments);
    }

    /** A receiver that is a class stands for its static members. */
    @SuppressWarnings("unchecked")
    public static <T> T invokeEx(
        Object receiver, VisibilityConstraint visibility, Class<T> result, String name, Object... arguments)
        throws Exception {
        Method method = getMatchingMethod(classOf(receiver), visibility, name, Overloads.typesOf(arguments));
        boolean wantsNothing = result == null || result == void.class;
        if (wantsNothing != (method.getReturnType() == void.class)
            || !wantsNothing && !Overloads.fits(method.getReturnType(), result)) {
            throw new ReflectionError("method", name, "Its return type is not the expected one.");
        }
        if (receiver instanceof Class && !Modifier.isStatic(method.getModifiers())) {
            throw new ReflectionError("method", name, "It must be static.");
        }
        return (T) invokeEx(receiver, method, arguments);
    }

    @SuppressWarnings("unchecked")
    public static <T> T get(Object receiver, Class<T> type, String name) {
        return (T) unchecked(() -> getField(classOf(receiver), type, name).get(receiver));
    }

    public static void set(Object receiver, String name, Object value) {
        unchecked(() -> {
            getField(classOf(receiver), null, name).set(receiver, value);
            return null;
        });
    }

    private static Class<?> classOf(Object receiver) {
        return receiver instanceof Class<?> type ? type : receiver.getClass();
    }

    private static List<Method> methods(Class<?> type, VisibilityConstraint visibility, String name) {
        List<Method> all = new ArrayList<>();
        for (Class<?> at = type; at != null; at = at.getSuperclass()) {
            all.addAll(List.of(at.getDeclaredMethods()));
        }
        all.addAll(List.of(type.getMethods()));
        all.removeIf(it -> it.isBridge() || !it.getName().equals(name) || !visibility.accepts(it));
        return all;
    }

    private static <T extends AccessibleObject> T opened(T member, String kind, String name) {
        if (member == null) {
            throw new ReflectionError(kind, name, "Check its name, its types and its visibility.");
        }
        member.trySetAccessible();
        return member;
    }

    /** Lets out what the tested code threw, as it is. */
    private static <T> T thrown(Callable<T> call) throws Exception {
        try {
            return call.call();
        } catch (InvocationTargetException wrapped) {
            if (wrapped.getCause() instanceof Error error) {
                throw error;
            }
            throw wrapped.getCause() instanceof Exception cause ? cause : wrapped;
        }
    }

    private static <T> T unchecked(Callable<T> call) {
        try {
            return call.call();
        } catch (RuntimeException failure) {
            throw failure;
        } catch (Exception checked) {
            throw new RuntimeException(checked);
        }
    }
}
