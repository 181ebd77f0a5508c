import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

/** Tests for Streak. */
class StreakTest {
    private final Streak streak = new Streak(10);

    @Test
    void startsWithNoFreezes() {
        assertEquals(0, streak.freezes());
    }

    @Test
    void refusesAGoalOfZero() {
        assertThrows(IllegalArgumentException.class, () -> new Streak(0));
    }

    @Test
    void practiceAddsUp() {
        streak.practice(3);
        streak.practice(4);
        assertEquals(3, streak.minutesLeft());
    }

    @Test
    void minutesLeftStopAtZero() {
        streak.practice(25);
        assertEquals(0, streak.minutesLeft());
    }

    @Test
    void aWonDayStartsTheStreak() {
        streak.practice(10);
        streak.endDay();
        assertEquals(1, streak.length());
    }

    @Test
    void aMissedDayBreaksTheStreak() {
        streak.practice(10);
        streak.endDay();
        streak.endDay();
        assertEquals(0, streak.length());
        assertEquals(1, streak.longest());
    }
}
