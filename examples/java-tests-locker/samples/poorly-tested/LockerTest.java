import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

class LockerTest {
    private final Locker locker = new Locker(42);

    @Test
    void opens() {
        locker.open(42);
    }

    @Test
    void blocksAfterThreeMisses() {
        locker.open(1);
        locker.open(2);
        locker.open(3);
        assertTrue(locker.isBlocked());
    }

    @Test
    void blocksAfterOneMiss() {
        locker.open(1);
        assertTrue(locker.isBlocked());
    }
}
