package gradeline.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** One run of a program. The public methods stand in for the JDK's, which outlive a run. */
public final class Run {
    private static final int KILLED = 137;
    private static Run current;

    final Sink output = new Sink();
    final Sink errors = new Sink();
    boolean isParked;
    private final CountDownLatch ended = new CountDownLatch(1);
    private long roomBytes;
    private int status;
    private BufferedReader console;

    Run(int limitBytes, byte[] input) {
        current = this;
        roomBytes = limitBytes;
        System.setIn(new BufferedInputStream(new ByteArrayInputStream(input)));
        System.setOut(new PrintStream(new BufferedOutputStream(output), true, UTF_8));
        System.setErr(new PrintStream(new BufferedOutputStream(errors), true, UTF_8));
    }

    /** In place of System.exit. An exception would run the program's catch and finally blocks. */
    public static void exit(int code) {
        current.status = code & 0xFF;
        current.isParked = true;
        current.ended.countDown();
        while (true) {
            LockSupport.park();
        }
    }

    /** In place of IO.readln, which would keep reading the first run's input. */
    public static String readln() {
        if (current.console == null) {
            current.console = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        }
        try {
            return current.console.readLine();
        } catch (IOException failure) {
            throw new IOError(failure);
        }
    }

    /** The same, after a prompt. */
    public static String readln(String prompt) {
        IO.print(prompt);
        return readln();
    }

    /** The words are the class path, the main class and the arguments. Gives the exit status. */
    int perform(String[] words) throws IOException, InterruptedException {
        try (var loader = new ProgramLoader(words[0].split(":"))) {
            Thread main = new Thread(() -> {
                try {
                    status = Launcher.launch(
                        loader, words[1], Arrays.copyOfRange(words, 2, words.length));
                } catch (Throwable unusual) {
                    ProgramRunner.giveUp();
                }
                ended.countDown();
            }, "main");
            main.start();
            ended.await();
        }
        return status;
    }

    final class Sink extends OutputStream {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] values, int from, int count) {
            bytes.write(values, from, (int) Math.min(count, roomBytes + 1));
            roomBytes -= count;
            if (roomBytes < 0) {
                exit(KILLED);
            }
        }
    }
}
