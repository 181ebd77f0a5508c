package student.testingsupport;

import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import student.Assert;

/** A writer that remembers what passed through it. */
public class PrintWriterWithHistory extends PrintWriter {
    private final StringBuffer history = new StringBuffer();
    private boolean unifiesLineEnds = true;

    public PrintWriterWithHistory() {
        super(Writer.nullWriter());
    }

    public PrintWriterWithHistory(Writer out) {
        super(out);
    }

    public PrintWriterWithHistory(Writer out, boolean autoFlush) {
        super(out, autoFlush);
    }

    public PrintWriterWithHistory(OutputStream out) {
        super(out);
    }

    public PrintWriterWithHistory(OutputStream out, boolean autoFlush) {
        super(out, autoFlush);
    }

    public String getHistory() {
        return unifiesLineEnds ? Assert.normalizeLineEndings(history.toString()) : history.toString();
    }

    public void clearHistory() {
        history.setLength(0);
    }

    public void setNormalizeLineEndings(boolean value) {
        unifiesLineEnds = value;
    }

    public boolean getNormalizeLineEndings() {
        return unifiesLineEnds;
    }

    @Override
    public void write(int character) {
        history.append((char) character);
        super.write(character);
    }

    @Override
    public void write(char[] characters, int offset, int length) {
        history.append(characters, offset, length);
        super.write(characters, offset, length);
    }

    @Override
    public void write(String text, int offset, int length) {
        history.append(text, offset, offset + length);
        super.write(text, offset, length);
    }

    /** PrintWriter ends a line without going through `write`. */
    @Override
    public void println() {
        history.append('\n');
        super.println();
    }
}
