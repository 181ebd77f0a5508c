import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.NoSuchElementException;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

class PlatesReferenceTest {
    private final Plates plates = new Plates();

    @Test
    @DisplayName("The last plate on is the first one off")
    void order() {
        plates.push("blue");
        plates.push("red");
        assertEquals("red", plates.pop());
        assertEquals("blue", plates.pop());
    }

    @Test
    @DisplayName("The size follows each push and pop")
    void size() {
        plates.push("blue");
        plates.push("red");
        plates.pop();
        assertEquals(1, plates.size());
    }

    @Test
    @DisplayName("An empty stack has no plate to give")
    void empty() {
        assertThrows(NoSuchElementException.class, plates::pop);
    }
}
