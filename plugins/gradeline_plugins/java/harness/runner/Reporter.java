package gradeline.runner;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import gradeline.Probes;
import gradeline.Unbuilt;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.Set;

/** Writes the suite's events. */
final class Reporter {
    private static final int MESSAGE_CHARACTERS = 2000;
    private static final int FRAMES = 12;
    private static final int CAUSES = 10;

    final Console console = new Console();
    private final OutputStream channel;
    /** Starts each line, which tells it from what the tested code prints. */
    String token = "";

    Reporter(OutputStream channel) {
        this.channel = channel;
    }

    static JsonObject event(String kind, String id) {
        JsonObject event = new JsonObject();
        event.addProperty("event", kind);
        event.addProperty("id", id);
        return event;
    }

    /** How something ended, for `finished`. The failure is null if it passed or was skipped. */
    static JsonObject verdict(String status, Throwable failure) {
        JsonObject verdict = event("finished", "");
        verdict.addProperty("status", status);
        Unbuilt unbuilt = Unbuilt.take();
        if (unbuilt != null) {
            JsonArray missing = new JsonArray();
            missing.add(String.valueOf(unbuilt.cut));
            verdict.add("missing", missing);
            verdict.addProperty("status", "error");
        } else if (failure != null) {
            describe(failure, verdict);
        }
        return verdict;
    }

    void planned(JsonArray tests) {
        JsonObject event = event("planned", "");
        event.add("tests", tests);
        send(event);
    }

    void finished(String id, JsonObject verdict) {
        verdict.addProperty("id", id);
        sendWithState(verdict);
    }

    void interrupted(Thread running) {
        JsonObject event = event("interrupted", "");
        event.add("trace", frames(running.getStackTrace()));
        sendWithState(event);
    }

    synchronized void send(JsonObject event) {
        try {
            channel.write((token + event + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException closed) {
            throw new UncheckedIOException(closed);
        }
    }

    private synchronized void sendWithState(JsonObject event) {
        event.addProperty("output", console.take());
        event.addProperty("data", Probes.news());
        send(event);
    }

    private static void describe(Throwable failure, JsonObject verdict) {
        StringBuilder message = new StringBuilder();
        JsonArray trace = new JsonArray();
        Throwable cause = failure;
        try {
            for (int depth = 0; cause != null && depth < CAUSES; depth++) {
                message.append(depth == 0 ? "" : "\nCaused by ").append(summary(cause));
                JsonArray frames = frames(cause.getStackTrace());
                trace = frames.isEmpty() ? trace : frames;
                if (cause instanceof OutOfMemoryError) {
                    boolean thread = String.valueOf(cause.getMessage()).contains("native thread");
                    verdict.addProperty("limit", thread ? "processes" : "memory");
                }
                cause = cause.getCause();
            }
        } catch (RuntimeException | StackOverflowError broken) {
            // The student wrote this exception's methods too.
            message.append(cause.getClass().getSimpleName());
        }
        verdict.addProperty("message", shortened(message.toString()));
        verdict.add("trace", trace);
    }

    private static String summary(Throwable failure) {
        String text = failure.getMessage();
        String kind = failure.getClass().getSimpleName();
        if (text == null || text.isBlank()) {
            return kind;
        }
        return failure instanceof AssertionError ? text.strip() : kind + ": " + text.strip();
    }

    static String shortened(String text) {
        return text.length() > MESSAGE_CHARACTERS
            ? text.substring(0, MESSAGE_CHARACTERS) + " [...]"
            : text;
    }

    /** The distinct frames in uploaded code. Each names its class where a file is expected. */
    private static JsonArray frames(StackTraceElement[] stack) {
        Set<StackTraceElement> seen = new LinkedHashSet<>();
        JsonArray frames = new JsonArray();
        for (StackTraceElement element : stack) {
            if (Loader.NAME.equals(element.getClassLoaderName()) && element.getLineNumber() > 0
                && seen.size() < FRAMES && seen.add(element)) {
                JsonObject frame = new JsonObject();
                frame.addProperty("file", element.getClassName());
                frame.addProperty("line", element.getLineNumber());
                frame.addProperty("function", element.getMethodName());
                frames.add(frame);
            }
        }
        return frames;
    }
}
