import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

/** Tests each rule of a streak, at its edges. */
class StreakTest {
    private final Streak streak = new Streak(10);

    private void win(int days) {
        for (int day = 0; day < days; day++) {
            streak.practice(10);
            streak.endDay();
        }
    }

    @Test
    void startsWithNothing() {
        assertEquals(0, streak.length());
        assertEquals(0, streak.longest());
        assertEquals(0, streak.freezes());
    }

    @Test
    void refusesAGoalOfZero() {
        assertThrows(IllegalArgumentException.class, () -> new Streak(0));
    }

    @Test
    void refusesNegativePractice() {
        assertThrows(IllegalArgumentException.class, () -> streak.practice(-1));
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
    void spareMinutesDoNotCarryOver() {
        streak.practice(25);
        streak.endDay();
        assertEquals(10, streak.minutesLeft());
    }

    @Test
    void wonDaysExtendTheStreak() {
        win(3);
        assertEquals(3, streak.length());
    }

    @Test
    void oneMinuteShortBreaksTheStreak() {
        win(3);
        streak.practice(9);
        streak.endDay();
        assertEquals(0, streak.length());
    }

    @Test
    void theLongestOutlivesABreak() {
        win(3);
        streak.endDay();
        win(1);
        assertEquals(3, streak.longest());
    }

    @Test
    void theFifthDayEarnsAFreeze() {
        win(4);
        assertEquals(0, streak.freezes());
        win(1);
        assertEquals(1, streak.freezes());
    }

    @Test
    void aFreezeSavesTheStreak() {
        win(5);
        streak.endDay();
        assertEquals(5, streak.length());
        assertEquals(0, streak.freezes());
    }

    @Test
    void aThirdFreezeIsLost() {
        win(15);
        assertEquals(2, streak.freezes());
    }
}
