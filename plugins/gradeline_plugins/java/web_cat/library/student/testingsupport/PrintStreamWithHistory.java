package student.testingsupport;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import student.Assert;

/** A stream that remembers what passed through it. */
public class PrintStreamWithHistory extends PrintStream {
    private final ByteArrayOutputStream history = new ByteArrayOutputStream();
    private boolean unifiesLineEnds = true;

    public PrintStreamWithHistory(OutputStream out) {
        this(out, false);
    }

    public PrintStreamWithHistory(OutputStream out, boolean autoFlush) {
        super(out, autoFlush, StandardCharsets.UTF_8);
    }

    public String getHistory() {
        String text = history.toString(StandardCharsets.UTF_8);
        return unifiesLineEnds ? Assert.normalizeLineEndings(text) : text;
    }

    public void clearHistory() {
        history.reset();
    }

    public void setNormalizeLineEndings(boolean value) {
        unifiesLineEnds = value;
    }

    public boolean getNormalizeLineEndings() {
        return unifiesLineEnds;
    }

    @Override
    public void write(int oneByte) {
        history.write(oneByte);
        super.write(oneByte);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        history.write(bytes, offset, length);
        super.write(bytes, offset, length);
    }

    /** Code that closes its writer on System.out must not silence the tests that follow. */
    @Override
    public void close() {
        if (this == System.out || this == System.err) {
            flush();
        } else {
            super.close();
        }
    }
}
