package student;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.internal.MethodSorter;
import org.junit.runner.notification.RunNotifier;
import org.junit.runners.BlockJUnit4ClassRunner;
import org.junit.runners.model.FrameworkMethod;
import org.junit.runners.model.InitializationError;
import org.junit.runners.model.MultipleFailureException;
import org.junit.runners.model.Statement;
import student.testingsupport.SystemIOUtilities;

/** Runs a class whose tests and set-up follow JUnit 3's names, JUnit 4's annotations, or both. */
public final class MixedRunner extends BlockJUnit4ClassRunner {
    private static volatile Class<?> running;

    public MixedRunner(Class<?> type) throws InitializationError {
        super(type);
    }

    static boolean isRunning() {
        return running != null;
    }

    /** Whether a class is part of the running test, as opposed to the code that it tests. */
    static boolean isTest(Class<?> type) {
        Class<?> test = running;
        return test == null || type.getNestHost() == test.getNestHost()
            || type.getNestHost().isAssignableFrom(test);
    }

    @Override
    public void run(RunNotifier notifier) {
        if (isRunning()) {
            super.run(notifier);
            return;
        }
        running = getTestClass().getJavaClass();
        try {
            TestCase.prepareStreams();
            super.run(notifier);
        } finally {
            running = null;
            Texts.normalizer = Texts.standardNormalizer();
            TestableRandom.forgetAll();
            SystemIOUtilities.restoreSystemIn();
        }
    }

    @Override
    protected List<FrameworkMethod> computeTestMethods() {
        List<FrameworkMethod> tests = new ArrayList<>(super.computeTestMethods());
        Set<String> names = new HashSet<>();
        for (FrameworkMethod annotated : tests) {
            names.add(annotated.getName());
        }
        for (Class<?> type = getTestClass().getJavaClass(); type != null; type = type.getSuperclass()) {
            for (Method method : MethodSorter.getDeclaredMethods(type)) {
                if (isNamedAsTest(method) && names.add(method.getName())) {
                    tests.add(new FrameworkMethod(method));
                }
            }
        }
        return tests;
    }

    private static boolean isNamedAsTest(Method method) {
        return method.getName().startsWith("test") && method.getParameterCount() == 0
            && !method.isSynthetic() && Modifier.isPublic(method.getModifiers());
    }

    /** JUnit 3 also takes a constructor that is given the test's name. */
    @Override
    protected void validateConstructor(List<Throwable> errors) {}

    @Override
    protected Object createTest(FrameworkMethod method) throws Exception {
        Class<?> type = getTestClass().getJavaClass();
        Object test;
        try {
            test = type.getConstructor().newInstance();
        } catch (NoSuchMethodException takesAName) {
            test = type.getConstructor(String.class).newInstance(method.getName());
        }
        ((TestCase) test).setName(method.getName());
        return test;
    }

    @Override
    protected Statement withBefores(FrameworkMethod method, Object test, Statement next) {
        boolean isAnnotated = isMarked(org.junit.Before.class, "setUp");
        return super.withBefores(method, test, isAnnotated ? next : new Statement() {
            @Override
            public void evaluate() throws Throwable {
                ((TestCase) test).setUp();
                next.evaluate();
            }
        });
    }

    @Override
    protected Statement withAfters(FrameworkMethod method, Object test, Statement first) {
        boolean isAnnotated = isMarked(org.junit.After.class, "tearDown");
        return super.withAfters(method, test, isAnnotated ? first : new Statement() {
            @Override
            public void evaluate() throws Throwable {
                List<Throwable> failures = new ArrayList<>();
                try {
                    first.evaluate();
                } catch (Throwable failure) {
                    failures.add(failure);
                }
                try {
                    ((TestCase) test).tearDown();
                } catch (Throwable failure) {
                    failures.add(failure);
                }
                MultipleFailureException.assertEmpty(failures);
            }
        });
    }

    /** The first failure alone, since it is the one that names the hint. */
    @Override
    protected Statement methodBlock(FrameworkMethod method) {
        Statement whole = super.methodBlock(method);
        return new Statement() {
            @Override
            public void evaluate() throws Throwable {
                try {
                    whole.evaluate();
                } catch (MultipleFailureException several) {
                    throw several.getFailures().get(0);
                } finally {
                    Texts.isFuzzy = false;
                    Texts.unifiesLineEnds = true;
                }
            }
        };
    }

    private boolean isMarked(Class<? extends java.lang.annotation.Annotation> mark, String name) {
        for (FrameworkMethod method : getTestClass().getAnnotatedMethods(mark)) {
            if (method.getName().equals(name)) {
                return true;
            }
        }
        return false;
    }
}
