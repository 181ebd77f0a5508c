import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** Tests for Streak. */
class StreakTest {
    @Test
    void startsAtZero() {
        assertEquals(0, new Streak(10).length());
    }

    @Test
    void practiceCountsDown() {
        Streak streak = new Streak(10);
        streak.practice(4);
        assertEquals(6, streak.minutesLeft());
    }
}
