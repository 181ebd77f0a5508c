/** Counts the days in a row on which a learner met their practice goal. */
public class Streak {
    /** Starts the first day, with a goal of at least one minute. */
    public Streak(int goalMinutes) {
        throw new UnsupportedOperationException("Write the constructor");
    }

    /** Adds to today's practice. */
    public void practice(int minutes) {
        throw new UnsupportedOperationException("Write practice");
    }

    /** Extends, freezes or breaks the streak, and starts the next day. */
    public void endDay() {
        throw new UnsupportedOperationException("Write endDay");
    }

    /** Returns the minutes still needed to win today. */
    public int minutesLeft() {
        throw new UnsupportedOperationException("Write minutesLeft");
    }

    /** Returns the streak's length in days. */
    public int length() {
        throw new UnsupportedOperationException("Write length");
    }

    /** Returns the greatest length so far. */
    public int longest() {
        throw new UnsupportedOperationException("Write longest");
    }

    /** Returns how many freezes the learner holds. */
    public int freezes() {
        throw new UnsupportedOperationException("Write freezes");
    }
}
