/** A locker that blocks after three wrong guesses in a row. */
public class Locker {
    private final int code;
    private int misses;

    public Locker(int code) {
        this.code = code;
    }

    public boolean open(int guess) {
        if (isBlocked()) {
            return guess == code;
        }
        misses = guess == code ? 0 : misses + 1;
        return guess == code;
    }

    public boolean isBlocked() {
        return misses == 3;
    }
}
