package gradeline.programs;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;

/** Starts a main as the java command does. It throws for any that is out of the ordinary. */
final class Launcher {
    private Launcher() {}

    /** Gives the exit status. */
    static int launch(ClassLoader loader, String name, String[] arguments)
        throws ReflectiveOperationException {
        Class<?> type = Class.forName(name, false, loader);
        Method main = main(type);
        main.setAccessible(true);
        try {
            Object[] values = main.getParameterCount() == 0 ? null : new Object[] {arguments};
            main.invoke(Modifier.isStatic(main.getModifiers()) ? null : instance(type), values);
            return 0;
        } catch (InvocationTargetException wrapper) {
            Throwable thrown = wrapper.getCause();
            if (thrown instanceof OutOfMemoryError) {
                throw wrapper;
            }
            report(thrown);
            return 1;
        }
    }

    private static Method main(Class<?> type) throws NoSuchMethodException {
        Method main;
        try {
            main = type.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException absent) {
            // An inherited main with arguments would come first.
            if (type.getSuperclass() != Object.class || type.getInterfaces().length > 0) {
                throw absent;
            }
            main = type.getDeclaredMethod("main");
        }
        if (Modifier.isPrivate(main.getModifiers()) || main.getReturnType() != void.class) {
            throw new NoSuchMethodException();
        }
        return main;
    }

    private static Object instance(Class<?> type) throws ReflectiveOperationException {
        var constructor = type.getDeclaredConstructor();
        if (Modifier.isPrivate(constructor.getModifiers())) {
            throw new NoSuchMethodException();
        }
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    /** Prints the stack trace without the frames below main. */
    private static void report(Throwable thrown) {
        Throwable each = thrown;
        for (int depth = 0; each != null && depth < 20; depth++, each = each.getCause()) {
            StackTraceElement[] frames = each.getStackTrace();
            int end = 0;
            while (end < frames.length
                && !frames[end].getClassName().startsWith("jdk.internal.reflect.")) {
                end++;
            }
            each.setStackTrace(Arrays.copyOf(frames, end));
        }
        System.err.print("Exception in thread \"main\" ");
        thrown.printStackTrace();
    }
}
