package student;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Scanner;
import org.junit.Before;
import org.junit.runner.RunWith;
import student.testingsupport.MutableStringBufferInputStream;
import student.testingsupport.PrintStreamWithHistory;
import student.testingsupport.PrintWriterWithHistory;
import student.testingsupport.SystemIOUtilities;

/** The base of Web-CAT's tests. It adds input that a test sets, and output that it can read back. */
@RunWith(MixedRunner.class)
public class TestCase extends Comparisons {
    private final MutableStringBufferInputStream input =
        MutableStringBufferInputStream.unset("in()", "setIn");
    private PrintWriterWithHistory writer;
    private Scanner scanner;

    public TestCase() {}

    public TestCase(String name) {
        setName(name);
    }

    // Declared again, so that the runner in this package may call them.
    @Override
    protected void setUp() throws Exception {}

    @Override
    protected void tearDown() throws Exception {}

    @Before
    public void prepareIO() {
        resetIO();
        instrumentIO();
    }

    protected void instrumentIO() {
        prepareStreams();
    }

    protected void resetIO() {
        writer = null;
        scanner = null;
    }

    static void prepareStreams() {
        SystemIOUtilities.out().clearHistory();
        SystemIOUtilities.err().clearHistory();
        SystemIOUtilities.replaceSystemInContents(null);
    }

    public PrintStreamWithHistory systemOut() {
        return SystemIOUtilities.out();
    }

    public PrintStreamWithHistory systemErr() {
        return SystemIOUtilities.err();
    }

    public PrintWriterWithHistory out() {
        if (writer == null) {
            writer = new PrintWriterWithHistory();
        }
        return writer;
    }

    public Scanner in() {
        if (scanner == null) {
            scanner = new Scanner(input);
        }
        return scanner;
    }

    public void setIn(String... contents) {
        input.resetContents(joined(contents));
        scanner = null;
    }

    public void setIn(Scanner contents) {
        scanner = contents;
    }

    public void setSystemIn(String... contents) {
        SystemIOUtilities.replaceSystemInContents(joined(contents));
    }

    /** A single string gets no line end. */
    private String joined(String[] contents) {
        return contents.length == 1 ? Texts.plain(contents[0]) : multiline(contents);
    }

    public String multiline(String... lines) {
        StringBuilder text = new StringBuilder();
        for (String line : lines) {
            text.append(line).append('\n');
        }
        return Texts.plain(text.toString());
    }

    public String fromFile(Path file) {
        try {
            return Texts.plain(new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    public String fromFile(File file) {
        return fromFile(file.toPath());
    }

    public String fromFile(String file) {
        return fromFile(Path.of(file));
    }

    /** The test is at fault, whatever the tested code does. */
    public static class AssertMethodCalledIncorrectly extends AssertionError {
        public AssertMethodCalledIncorrectly(String message) {
            super(message);
        }
    }
}
