import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

class IntStackReferenceTest {
    private final IntStack stack = new IntStack();

    @Test
    @DisplayName("the newest value comes off first")
    void newestFirst() {
        stack.push(1);
        stack.push(2);
        assertEquals(2, stack.pop());
        assertEquals(1, stack.pop());
    }

    @Test
    @DisplayName("a stack holds more values than its first array")
    void grows() {
        for (int value = 1; value <= 50; value++) {
            stack.push(value);
        }
        assertEquals(50, stack.pop());
    }

    @Test
    @DisplayName("an empty stack has nothing to pop")
    void empty() {
        assertThrows(IllegalStateException.class, stack::pop);
    }
}
