package student.testingsupport;

/** Thrown in place of `System.exit` while a test runs. */
public class ExitCalledException extends SecurityException {
    private final int status;

    public ExitCalledException(int status) {
        super("System.exit(" + status + ") was called");
        this.status = status;
    }

    public int getStatus() {
        return status;
    }
}
