package metro.network;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import metro.model.NetworkFormatException;

/** Builds a network from its description in text. */
public final class NetworkReader {
    private NetworkReader() {
    }

    /** Reads a network from a UTF-8 file. */
    public static Network read(Path file) throws IOException, NetworkFormatException {
        throw new UnsupportedOperationException("Write read");
    }

    /** Builds a network from rows that each describe a station or a link. */
    public static Network parse(List<String> rows) throws NetworkFormatException {
        throw new UnsupportedOperationException("Write parse");
    }
}
