/** Counts the days in a row on which a learner met their practice goal. */
public class Streak {
    private static final int DAYS_PER_FREEZE = 5;

    private final int goalMinutes;
    private int minutes_today;
    private int length;
    private int longest;
    private int freezes;

    /** Starts the first day. */
    public Streak(int goalMinutes) {
        if (goalMinutes < 1) {
            throw new IllegalArgumentException("The goal is too small");
        }
        this.goalMinutes = goalMinutes;
    }

    /** Adds to today's practice. */
    public void practice(int minutes) {
        if (minutes < 0) {
            throw new IllegalArgumentException("Minutes can't be negative");
        }
        minutes_today += minutes;
    }

    /** Extends, freezes or breaks the streak. */
    public void endDay() {
        if (minutes_today >= goalMinutes) {
            length++;
            if (length > longest) longest = length;
            if (length % DAYS_PER_FREEZE == 0) {
                freezes++;
            }
        } else if (freezes > 0) {
            freezes--;
        } else {
            length = 0;
        }
        minutes_today = 0;
    }

    /** Returns the minutes still needed today. */
    public int minutesLeft() {
        return goalMinutes - minutes_today;
    }

    /** Returns the streak's length. */
    public int length() {
        return length;
    }

    /** Returns the greatest length so far. */
    public int longest() {
        return longest;
    }

    /** Returns how many freezes are left. */
    public int freezes() {
        return freezes;
    }
}
