package metro.network;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import metro.model.NetworkFormatException;

/** Builds a network from its description in text. */
public final class NetworkReader {
    private static final int STATION_FIELDS = 3;
    private static final int LINK_FIELDS = 5;

    private NetworkReader() {
    }

    /** Reads a network from a UTF-8 file. */
    public static Network read(Path file) throws IOException, NetworkFormatException {
        return parse(Files.readAllLines(file));
    }

    /** Builds a network from rows that each describe a station or a link. */
    public static Network parse(List<String> rows) throws NetworkFormatException {
        Network network = new Network();
        for (int index = 0; index < rows.size(); index++) {
            String row = rows.get(index).strip();
            if (row.isEmpty() || row.startsWith("#")) {
                continue;
            }
            try {
                add(network, row.split("\\s*,\\s*", -1));
            } catch (IllegalArgumentException refusal) {
                throw new NetworkFormatException(index + 1, refusal);
            }
        }
        return network;
    }

    private static void add(Network network, String[] fields) {
        String kind = fields[0];
        String last = fields[fields.length - 1];
        if ("station".equals(kind) && fields.length == STATION_FIELDS) {
            network.addStation(fields[1], Integer.parseInt(last));
        } else if ("link".equals(kind) && fields.length == LINK_FIELDS) {
            network.connect(fields[1], fields[2], fields[3], Integer.parseInt(last));
        } else {
            throw new IllegalArgumentException("This is neither a station nor a link");
        }
    }
}
