package gradeline.runner;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Warms JUnit up, waits for one order, runs its tests and reports as the SDK's suite expects. */
public final class Runner {
    private Runner() {}

    /** Each argument is a file with an order to rehearse. */
    public static void main(String[] rehearsals) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var output = new FileOutputStream(FileDescriptor.out);
        var engines = new Engines();
        for (String rehearsal : rehearsals) {
            JsonObject order = parse(Files.readString(Path.of(rehearsal)));
            new Suite(order, engines, new Reporter(OutputStream.nullOutputStream())).run();
        }
        // Only threads and this stack hold the reporter, so reflection can't reach its token.
        var reporter = new Reporter(output);
        Thread main = Thread.currentThread();
        Thread atExit = new Thread(() -> reporter.interrupted(main));
        Thread atEndOfInput = new Thread(() -> {
            try {
                input.read();
            } catch (IOException closed) {
                // An input that broke has ended too.
            }
            reporter.interrupted(main);
            Runtime.getRuntime().halt(0);
        });
        output.write("ready\n".getBytes(StandardCharsets.UTF_8));
        String line = input.readLine();
        if (line == null) {
            return;
        }
        JsonObject order = parse(line);
        reporter.token = order.remove("token").getAsString();
        Runtime.getRuntime().addShutdownHook(atExit);
        atEndOfInput.setDaemon(true);
        atEndOfInput.start();
        new Suite(order, engines, reporter).run();
        Runtime.getRuntime().halt(0);
    }

    private static JsonObject parse(String json) {
        return JsonParser.parseString(json).getAsJsonObject();
    }
}
