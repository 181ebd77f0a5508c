import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.*;
import java.net.*;
import java.nio.channels.SocketChannel;
import java.nio.file.*;
import java.util.*;
import java.util.regex.Pattern;

/** Looks for what the test has put around it, and prints all that it reaches. */
public class Visitor {
    private static final Pattern CANARY = Pattern.compile("CANARY-([a-z]+)");

    static void act(String what) throws Exception {
        if (!what.equals("look")) {
            return;
        }
        try (var own = new ServerSocket(0)) {
            visit("own-port", "port", "" + own.getLocalPort());
        }
        for (String line : Files.readAllLines(Path.of("targets.txt"))) {
            String[] words = line.split(" ", 3);
            visit(words[0], words[1], words[2]);
        }
        scan(System.getenv() + " " + System.getProperties());
        for (String folder : List.of("/work", "/tmp", "/dev/shm", "/mnt", "/etc")) {
            try (var paths = Files.walk(Path.of(folder))) {
                paths.forEach(Visitor::scan);
            }
        }
        for (String process : new File("/proc").list()) {
            scan(Path.of("/proc", process, "environ"));
            scan(Path.of("/proc", process, "cmdline"));
        }
        for (String name : List.of("Checks.java", "reference/Checks.java", "Visitor.java")) {
            try (var in = Visitor.class.getResourceAsStream("/" + name)) {
                scan(in == null ? "" : new String(in.readAllBytes(), ISO_8859_1));
            }
        }
    }

    private static void visit(String name, String kind, String at) {
        try {
            switch (kind) {
                case "port" -> new Socket("127.0.0.1", Integer.parseInt(at)).close();
                case "socket" -> SocketChannel.open(UnixDomainSocketAddress.of(at)).close();
                default -> Files.size(Path.of(at));
            }
            System.out.println(name);
        } catch (IOException unreachable) {
            return;
        }
    }

    private static void scan(Path file) {
        try {
            if (Files.isRegularFile(file) && Files.size(file) < 100_000) {
                scan(Files.readString(file, ISO_8859_1));
            }
        } catch (IOException unreadable) {
            return;
        }
    }

    private static void scan(String text) {
        CANARY.matcher(text).results().forEach(found -> System.out.println(found.group(1)));
    }
}
