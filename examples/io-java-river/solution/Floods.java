import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Copies the readings that are above the mean to another file, and prints the mean. */
public class Floods {
    public static void main(String[] arguments) throws IOException {
        List<String> readings = Files.readAllLines(Path.of(arguments[0]));
        double mean = readings.stream().mapToDouble(Double::parseDouble).average().orElse(0);
        System.out.println("Mean: " + mean);
        Files.write(Path.of("high.txt"),
            readings.stream().filter(it -> Double.parseDouble(it) > mean).toList());
    }
}
