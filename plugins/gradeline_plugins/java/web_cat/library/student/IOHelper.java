package student;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileReader;
import java.io.FileWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.util.Scanner;

/** Opens files, strings and the console, with no checked exceptions. */
public class IOHelper {
    private IOHelper() {}

    public static File getCurrentWorkingDirectory() {
        return new File("").getAbsoluteFile();
    }

    public static File getFile(String path) {
        return getFile(new File(path));
    }

    public static File getFile(File file) {
        return file.getAbsoluteFile();
    }

    public static BufferedReader createKeyboardReader() {
        return new BufferedReader(new InputStreamReader(System.in));
    }

    public static BufferedReader createBufferedReader(String path) {
        return createBufferedReader(new File(path));
    }

    public static BufferedReader createBufferedReader(File file) {
        try {
            return new BufferedReader(new FileReader(file));
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    public static BufferedReader createBufferedReaderForString(String text) {
        return new BufferedReader(new StringReader(text));
    }

    public static BufferedReader createBufferedReader(URL url) {
        try {
            return new BufferedReader(new InputStreamReader(url.openStream()));
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    public static BufferedReader createBufferedReaderForURL(String url) {
        try {
            return createBufferedReader(URI.create(url).toURL());
        } catch (IOException malformed) {
            throw new UncheckedIOException(malformed);
        }
    }

    public static Scanner createScanner(URL url) {
        return new Scanner(createBufferedReader(url));
    }

    public static Scanner createScannerForURL(String url) {
        return new Scanner(createBufferedReaderForURL(url));
    }

    public static Scanner createKeyboardScanner() {
        return new Scanner(System.in);
    }

    public static Scanner createScanner(String path) {
        return createScanner(new File(path));
    }

    public static Scanner createScanner(File file) {
        return new Scanner(createBufferedReader(file));
    }

    public static Scanner createScannerForString(String text) {
        return new Scanner(text);
    }

    public static PrintWriter createConsoleWriter() {
        return new PrintWriter(System.out, true);
    }

    public static PrintWriter createPrintWriter(String path) {
        return createPrintWriter(path, false);
    }

    public static PrintWriter createPrintWriter(String path, boolean append) {
        return createPrintWriter(new File(path), append);
    }

    public static PrintWriter createPrintWriter(File file, boolean append) {
        getFile(file).getParentFile().mkdirs();
        try {
            return new PrintWriter(new FileWriter(file, append));
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
    }
}
