package gradeline.runner;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Keeps the start of what a test prints. The rest goes to the sandbox, which limits output. */
final class Console extends OutputStream {
    private static final int KEPT_BYTES = 4096;

    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
    private final OutputStream rest =
        new BufferedOutputStream(new FileOutputStream(FileDescriptor.err), 1 << 16);

    /** Gives the tested code new standard streams, with nothing to read. */
    void install() {
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(this, false, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(this, false, StandardCharsets.UTF_8));
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        int room = Math.clamp(KEPT_BYTES - kept.size(), 0, length);
        kept.write(bytes, offset, room);
        if (room < length) {
            rest.write(bytes, offset + room, length - room);
        }
    }

    String take() {
        String text = kept.toString(StandardCharsets.UTF_8);
        boolean cut = kept.size() >= KEPT_BYTES;
        kept.reset();
        return cut ? text + "\n[the rest is left out]" : text;
    }
}
