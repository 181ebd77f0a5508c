import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

class JarTest {
    private Jar jar;

    @BeforeEach
    void setUp() {
        jar = new Jar();
    }

    @Test
    @DisplayName("sweets are counted")
    void counts() {
        jar.add("fudge");
        System.out.println(jar);
        assertTrue(jar.toString().startsWith("1"));
        assertEquals(5, jar.meanLength(), 0.01);
    }

    @Test
    void refusesNothing() {
        assertThrows(IllegalArgumentException.class, () -> jar.add(""));
    }

    @Test
    void fails() {
        assertEquals("full", jar.toString());
    }
}
