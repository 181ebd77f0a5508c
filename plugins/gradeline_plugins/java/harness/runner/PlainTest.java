package gradeline.runner;

import gradeline.runner.Trials.Place;
import gradeline.runner.Trials.Status;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;

/** A test that needs nothing of JUnit but to be called, which is far quicker than a launch. */
record PlainTest(Place place, List<String> before, List<String> after) {
    private static final Set<Class<?>> PLAIN =
        Set.of(Test.class, BeforeEach.class, AfterEach.class, DisplayName.class, Tag.class);
    private static final List<Class<? extends Annotation>> TESTS =
        List.of(Test.class, ParameterizedTest.class, RepeatedTest.class, TestFactory.class);

    /** Null if JUnit must run it. */
    static PlainTest of(ClassLoader loader, Place place) throws ClassNotFoundException {
        Class<?> type = loader.loadClass(place.type());
        if (place.vintage() || type.getSuperclass() != Object.class || type.getInterfaces().length > 0
            || type.getEnclosingClass() != null || !isPlain(type)
            || !Arrays.stream(type.getDeclaredFields()).allMatch(PlainTest::isPlain)
            || !Arrays.stream(type.getDeclaredConstructors())
                .allMatch(it -> it.getParameterCount() == 0 && isPlain(it))) {
            return null;
        }
        List<Method> methods = Arrays.stream(type.getDeclaredMethods())
            .filter(it -> it.getName().equals(place.method())
                || it.getAnnotations().length > 0 && TESTS.stream().noneMatch(it::isAnnotationPresent))
            .toList();
        List<String> before = marked(methods, BeforeEach.class);
        List<String> after = marked(methods, AfterEach.class);
        // JUnit has its own order for several of one kind.
        boolean fits = before.size() <= 1 && after.size() <= 1
            && marked(methods, Test.class).size() == 1
            && methods.stream().allMatch(it -> isPlain(it) && it.getParameterCount() == 0
                && it.getReturnType() == void.class
                && (it.getModifiers() & (Modifier.STATIC | Modifier.PRIVATE)) == 0);
        return fits ? new PlainTest(place, before, after) : null;
    }

    Status run(ClassLoader loader) throws ReflectiveOperationException {
        var constructor = loader.loadClass(place.type()).getDeclaredConstructor();
        constructor.setAccessible(true);
        Object instance;
        try {
            instance = constructor.newInstance();
        } catch (InvocationTargetException thrown) {
            return Trials.status(thrown.getCause());
        } catch (Error inStaticInitializer) {
            return Status.FAILED;
        }
        Status status = call(instance, before);
        status = status == Status.PASSED ? call(instance, List.of(place.method())) : status;
        return call(instance, after) == Status.FAILED ? Status.FAILED : status;
    }

    private static Status call(Object instance, List<String> names) throws ReflectiveOperationException {
        try {
            for (String name : names) {
                Method method = instance.getClass().getDeclaredMethod(name);
                method.setAccessible(true);
                method.invoke(instance);
            }
            return Status.PASSED;
        } catch (InvocationTargetException thrown) {
            return Trials.status(thrown.getCause());
        }
    }

    private static boolean isPlain(AnnotatedElement element) {
        return Arrays.stream(element.getAnnotations()).allMatch(it -> PLAIN.contains(it.annotationType()));
    }

    private static List<String> marked(List<Method> methods, Class<? extends Annotation> mark) {
        return methods.stream().filter(it -> it.isAnnotationPresent(mark)).map(Method::getName).toList();
    }
}
