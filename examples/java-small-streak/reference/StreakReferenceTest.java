import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

/** Each display name is the hint that a student reads if the test fails. */
class StreakReferenceTest {
    private static final int GOAL = 20;

    /** Plays one day for each character: W is won, and a dot falls a minute short. */
    private static Streak after(String days) {
        Streak streak = new Streak(GOAL);
        for (char day : days.toCharArray()) {
            streak.practice(day == 'W' ? GOAL : GOAL - 1);
            streak.endDay();
        }
        return streak;
    }

    @Test
    @DisplayName("Check what every method returns before the first day has ended")
    void start() {
        Streak streak = after("");
        assertEquals(GOAL, streak.minutesLeft());
        streak.practice(GOAL);
        assertEquals(0, streak.length());
        assertEquals(0, streak.longest());
        assertEquals(0, streak.freezes());
    }

    @Test
    @DisplayName("Which goals must the constructor refuse, and which is the smallest it takes?")
    void goals() {
        assertThrows(IllegalArgumentException.class, () -> new Streak(0));
        assertThrows(IllegalArgumentException.class, () -> new Streak(-3));
        assertEquals(1, new Streak(1).minutesLeft());
    }

    @Test
    @DisplayName("Which numbers of minutes must practice refuse, and which must it take?")
    void minutes() {
        Streak streak = after("");
        assertThrows(IllegalArgumentException.class, () -> streak.practice(-1));
        streak.practice(0);
        assertEquals(GOAL, streak.minutesLeft());
    }

    @Test
    @DisplayName("Try practicing several times in one day")
    void sessions() {
        Streak streak = after("");
        streak.practice(8);
        streak.practice(7);
        assertEquals(5, streak.minutesLeft());
        streak.practice(5);
        streak.endDay();
        assertEquals(1, streak.length());
    }

    @Test
    @DisplayName("How many minutes are left for someone who practiced more than their goal?")
    void overshoot() {
        Streak streak = after("");
        streak.practice(GOAL + 13);
        assertEquals(0, streak.minutesLeft());
    }

    @Test
    @DisplayName("Each day starts afresh, however the day before went")
    void freshDay() {
        Streak streak = after(".");
        assertEquals(GOAL, streak.minutesLeft());
        streak.practice(3 * GOAL);
        streak.endDay();
        assertEquals(1, streak.length());
        assertEquals(GOAL, streak.minutesLeft());
    }

    @Test
    @DisplayName("Try a day that just meets the goal, and one that just misses it")
    void edgeOfTheGoal() {
        assertEquals(4, after("WWWW").length());
        assertEquals(0, after("WWWW.").length());
    }

    @Test
    @DisplayName("The longest streak may be the current one, or one that broke long ago")
    void longest() {
        assertEquals(2, after("WW").longest());
        assertEquals(3, after("WWW.WW.W").longest());
        assertEquals(4, after("WW.WWWW").longest());
    }

    @Test
    @DisplayName("On exactly which days is a freeze earned? Think of broken streaks too")
    void earning() {
        assertEquals(0, after("WWWW").freezes());
        assertEquals(1, after("WWWWW").freezes());
        assertEquals(1, after("WWWWWWWWW").freezes());
        assertEquals(0, after("WWW.WW").freezes());
    }

    @Test
    @DisplayName("What happens to the freezes of someone with a very long streak?")
    void hoarding() {
        assertEquals(2, after("W".repeat(10)).freezes());
        assertEquals(2, after("W".repeat(26)).freezes());
    }

    @Test
    @DisplayName("Check both the length and the freezes after a freeze has saved the streak")
    void spending() {
        assertEquals(5, after("WWWWW.").length());
        assertEquals(0, after("WWWWW.").freezes());
        assertEquals(6, after("WWWWW.W").length());
    }

    @Test
    @DisplayName("Try missing days in a row until the freezes run out")
    void runningOut() {
        assertEquals(11, after("W".repeat(11) + "..").length());
        assertEquals(0, after("W".repeat(11) + "...").length());
        assertEquals(0, after("W".repeat(11) + "....").freezes());
    }
}
