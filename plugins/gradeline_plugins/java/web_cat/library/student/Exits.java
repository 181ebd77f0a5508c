package student;

import student.testingsupport.ExitCalledException;

/** The grader points each compiled call of `System.exit` here. */
public final class Exits {
    private Exits() {}

    public static void exit(int status) {
        if (MixedRunner.isRunning()) {
            throw new ExitCalledException(status);
        }
        System.exit(status);
    }
}
