package student.testingsupport;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import junit.framework.AssertionFailedError;

/** A stream whose contents can be replaced under a reader that holds it. Closing it does nothing. */
public class MutableStringBufferInputStream extends InputStream {
    private volatile ByteArrayInputStream contents;

    public MutableStringBufferInputStream(String contents) {
        resetContents(contents);
    }

    /** One that fails the test if it is read before it has contents. */
    public static MutableStringBufferInputStream unset(String name, String setter) {
        return new MutableStringBufferInputStream(null) {
            @Override
            protected void handleMissingContents() {
                throw new AssertionFailedError(
                    name + " was read before the test gave it any text. Call " + setter + " first.");
            }
        };
    }

    public void resetContents(String text) {
        contents = text == null ? null : new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
    }

    protected void handleMissingContents() {
        throw new IllegalStateException("This stream was read before it had contents.");
    }

    @Override
    public int read() {
        return source().read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
        return source().read(bytes, offset, length);
    }

    @Override
    public int available() {
        return source().available();
    }

    private ByteArrayInputStream source() {
        if (contents == null) {
            handleMissingContents();
        }
        return contents;
    }
}
