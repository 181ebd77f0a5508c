package metro.model;

/** A row of a network's file can't be used. */
public class NetworkFormatException extends Exception {
    private static final long serialVersionUID = 1L;

    private final int row;

    /** Blames a row, counted from 1. */
    public NetworkFormatException(int row, Exception cause) {
        super("Row " + row + ": " + cause.getMessage(), cause);
        this.row = row;
    }

    /** Returns the number of the row. */
    public int row() {
        return row;
    }
}
