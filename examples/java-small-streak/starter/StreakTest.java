import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** Here is a first test. Add one for each rule, and for each way to get a rule wrong. */
class StreakTest {
    @Test
    void aWonDayStartsTheStreak() {
        Streak streak = new Streak(10);
        streak.practice(15);
        streak.endDay();
        assertEquals(1, streak.length());
    }
}
