package gradeline.programs;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HexFormat;

/** Runs one program many times, as the SDK's Program describes. Whenever in doubt, it exits. */
public final class ProgramRunner {
    private static final HexFormat HEX = HexFormat.of();
    private static final int MOST_PARKED_THREADS = 60;
    private static final int MOST_OPEN_FILES = 100;

    private ProgramRunner() {}

    /** Serves until its input ends, or until what earlier runs left could affect the next. */
    public static void main(String[] unused) {
        try {
            serve();
        } catch (IOException | InterruptedException failure) {
            failure.printStackTrace();
        } finally {
            giveUp();
        }
    }

    static void giveUp() {
        Runtime.getRuntime().halt(0);
    }

    private static void serve() throws IOException, InterruptedException {
        var orders = new BufferedReader(
            new InputStreamReader(new FileInputStream(FileDescriptor.in), US_ASCII));
        var answers = new FileOutputStream(FileDescriptor.out);
        answers.write('\n');
        int parked = 0;
        for (String order = orders.readLine(); order != null; order = orders.readLine()) {
            String[] fields = order.split(",", -1);
            String[] words = new String[fields.length - 2];
            for (int at = 0; at < words.length; at++) {
                words[at] = new String(HEX.parseHex(fields[at + 2]), UTF_8);
                if (Confinement.mayNameStream(words[at])) {
                    return;
                }
            }
            Run run = new Run(Integer.parseInt(fields[0]), HEX.parseHex(fields[1]));
            int status = run.perform(words);
            String answer = status + "," + HEX.formatHex(run.output.bytes.toByteArray())
                + "," + HEX.formatHex(run.errors.bytes.toByteArray()) + "\n";
            answers.write(answer.getBytes(US_ASCII));
            orders.readLine();
            parked += run.isParked ? 1 : 0;
            if (!isFit(parked)) {
                return;
            }
            for (String folder : new String[] {"/work", "/tmp", "/dev/shm"}) {
                empty(Path.of(folder));
            }
            answers.write('\n');
        }
    }

    /** A parked thread keeps all that its program held. */
    private static boolean isFit(int parked) {
        Runtime jvm = Runtime.getRuntime();
        boolean hasRoom = parked == 0 || jvm.totalMemory() - jvm.freeMemory() < jvm.maxMemory() / 4;
        return hasRoom && parked < MOST_PARKED_THREADS
            && new File("/proc/self/fd").list().length < MOST_OPEN_FILES;
    }

    private static void empty(Path folder) throws IOException {
        try (var entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) {
                if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                    empty(entry);
                }
                Files.delete(entry);
            }
        }
    }
}
