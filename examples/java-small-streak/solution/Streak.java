/** Counts the days in a row on which a learner met their practice goal. */
public class Streak {
    private static final int DAYS_PER_FREEZE = 5;
    private static final int MAX_FREEZES = 2;

    private final int goalMinutes;
    private int minutesLeft;
    private int length;
    private int longest;
    private int freezes;

    /** Starts the first day, with a goal of at least one minute. */
    public Streak(int goalMinutes) {
        if (goalMinutes < 1) {
            throw new IllegalArgumentException("The goal must be at least 1 minute");
        }
        this.goalMinutes = goalMinutes;
        minutesLeft = goalMinutes;
    }

    /** Adds to today's practice. */
    public void practice(int minutes) {
        if (minutes < 0) {
            throw new IllegalArgumentException("Minutes can't be negative");
        }
        minutesLeft = Math.max(0, minutesLeft - minutes);
    }

    /** Extends, freezes or breaks the streak, and starts the next day. */
    public void endDay() {
        if (minutesLeft == 0) {
            length++;
            longest = Math.max(longest, length);
            if (length % DAYS_PER_FREEZE == 0 && freezes < MAX_FREEZES) {
                freezes++;
            }
        } else if (freezes > 0) {
            freezes--;
        } else {
            length = 0;
        }
        minutesLeft = goalMinutes;
    }

    /** Returns the minutes still needed to win today. */
    public int minutesLeft() {
        return minutesLeft;
    }

    /** Returns the streak's length in days. */
    public int length() {
        return length;
    }

    /** Returns the greatest length so far. */
    public int longest() {
        return longest;
    }

    /** Returns how many freezes the learner holds. */
    public int freezes() {
        return freezes;
    }
}
