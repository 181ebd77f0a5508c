package gradeline.runner;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.LinkedBlockingQueue;

/** Warms JUnit up, and then works for the SDK's suite or its bench, as the first order says. */
public final class Runner {
    private Runner() {}

    /** Each argument is a file with an order to rehearse. */
    public static void main(String[] rehearsals) throws IOException, InterruptedException {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var output = new FileOutputStream(FileDescriptor.out);
        var engines = new Engines();
        var empty = new Disk();
        for (String rehearsal : rehearsals) {
            var orders = new BufferedReader(new StringReader(Files.readString(Path.of(rehearsal))));
            JsonObject order = parse(orders.readLine());
            var nowhere = new Reporter(OutputStream.nullOutputStream());
            if (order.has("trials")) {
                serveTrials(order, orders, engines, nowhere);
            } else {
                new Suite(order, engines, nowhere).run(empty);
            }
        }
        // Only threads and this stack hold the reporter, so reflection can't reach its token.
        var reporter = new Reporter(output);
        Thread main = Thread.currentThread();
        Thread atExit = new Thread(() -> reporter.interrupted(main));
        var later = new LinkedBlockingQueue<String>();
        Thread atEndOfInput = new Thread(() -> {
            try {
                for (String next = input.readLine(); next != null; next = input.readLine()) {
                    later.add(next);
                }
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
        if (order.has("trials")) {
            serveTrials(order, input, engines, reporter);
            Runtime.getRuntime().halt(0);
        }
        Runtime.getRuntime().addShutdownHook(atExit);
        atEndOfInput.setDaemon(true);
        atEndOfInput.start();
        while (new Suite(order, engines, reporter).run(empty)) {
            order = parse(later.take());
            reporter.token = order.remove("token").getAsString();
        }
        Runtime.getRuntime().halt(0);
    }

    private static void serveTrials(
        JsonObject opening, BufferedReader orders, Engines engines, Reporter reporter)
        throws IOException {
        var trials = new Trials(opening.remove("trials").getAsJsonObject(), engines, reporter.console);
        reporter.send(new JsonObject());
        for (String line = orders.readLine(); line != null; line = orders.readLine()) {
            reporter.send(trials.answer(parse(line)));
        }
    }

    private static JsonObject parse(String json) {
        return JsonParser.parseString(json).getAsJsonObject();
    }
}
