import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

class LockerTest {
    private final Locker locker = new Locker(42);

    private void miss(int times) {
        for (int guess = 0; guess < times; guess++) {
            assertFalse(locker.open(guess));
        }
    }

    @Test
    void theCodeOpensItAfterTwoMisses() {
        miss(2);
        assertTrue(locker.open(42));
    }

    @Test
    void threeMissesBlockItForGood() {
        miss(3);
        assertTrue(locker.isBlocked());
        assertFalse(locker.open(42));
    }

    @Test
    void openingForgivesEarlierMisses() {
        miss(2);
        locker.open(42);
        miss(2);
        assertFalse(locker.isBlocked());
    }
}
