package gradeline.tools;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Answers each line of JSON with one. Its tools read students' code, and never run it. */
public final class Service {
    private static final Gson JSON = new Gson();

    private Service() {}

    /** Rehearses a file of requests, up to so many times, for as long as no real one waits. */
    public static void main(String[] arguments) throws Exception {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var output = new FileOutputStream(FileDescriptor.out);
        System.setOut(System.err);
        output.write("ready\n".getBytes(StandardCharsets.UTF_8));
        List<String> rehearsal = Files.readAllLines(Path.of(arguments[0]));
        int requests = Integer.parseInt(arguments[1]) * rehearsal.size();
        for (int at = 0; at < requests && !input.ready(); at++) {
            answer(rehearsal.get(at % rehearsal.size()));
        }
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            output.write((answer(line) + "\n").getBytes(StandardCharsets.UTF_8));
        }
    }

    private static String answer(String line) throws Exception {
        JsonObject request = JSON.fromJson(line, JsonObject.class);
        return JSON.toJson(switch (request.get("do").getAsString()) {
            case "compile" -> Javac.compile(JSON.fromJson(request, Javac.Request.class));
            case "locate" -> Javac.locate(JSON.fromJson(request, Javac.Request.class));
            case "outline" -> Outline.of(JSON.fromJson(request, Javac.Request.class));
            case "survey" -> Survey.of(JSON.fromJson(request, Javac.Request.class));
            case "instrument" -> Jacoco.instrument(JSON.fromJson(request, Jacoco.Request.class));
            case "analyse" -> Jacoco.analyse(JSON.fromJson(request, Jacoco.Request.class));
            case "meter" -> Metering.of(JSON.fromJson(request, Metering.Request.class),
                JSON.fromJson(request, Javac.Request.class));
            case "inspect" -> Inspection.of(JSON.fromJson(request, Javac.Request.class));
            case "review" -> Review.of(JSON.fromJson(request, Review.Request.class));
            default -> throw new IllegalArgumentException(line);
        });
    }
}
