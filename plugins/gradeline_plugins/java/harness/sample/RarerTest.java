import static org.junit.jupiter.api.Assertions.*;

import java.util.Scanner;
import java.util.stream.Stream;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rehearsed only when the AOT cache is made, so that these parts of JUnit are in it. */
public class RarerTest {
    @ParameterizedTest
    @CsvSource({"1, 1", "2, 2"})
    void reads(String typed, int number) {
        assertAll(() -> assertEquals(number, new Scanner(typed).nextInt()));
    }

    @TestFactory
    Stream<DynamicTest> generated() {
        return Stream.of(DynamicTest.dynamicTest("one", () -> assertArrayEquals(new int[0], null)));
    }

    @Nested
    class Inner {
        @Test
        @Disabled
        void later() {}
    }

    public static class Four {
        @org.junit.Test(timeout = 60_000)
        public void fails() {
            org.junit.Assert.assertEquals("a", "b");
        }
    }

    public static class Three extends junit.framework.TestCase {
        public void testPasses() {
            assertEquals(1, 1);
        }
    }
}
