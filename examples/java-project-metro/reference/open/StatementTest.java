import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import metro.fare.Fares;
import metro.fare.TravelCard;
import metro.network.Network;
import metro.network.NetworkReader;
import metro.route.Directions;
import metro.route.Planner;
import metro.route.Route;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

/** Everyday journeys in Larkhaven. Students see these results in full. */
class StatementTest {
    private static Network city() throws Exception {
        return NetworkReader.read(Path.of("larkhaven.txt"));
    }

    private static Route castleToHeath() throws Exception {
        return new Planner(city()).fastest("Castle", "Heath").orElseThrow();
    }

    @Test
    @DisplayName("larkhaven.txt has 12 stations, and two lines call at Exchange")
    void reading() throws Exception {
        assertEquals(12, city().stations().size());
        assertEquals(List.of("Blue", "Red"), city().linesAt("Exchange"));
    }

    @Test
    @DisplayName("Castle to Heath takes 18 minutes, with 1 change")
    void planning() throws Exception {
        assertEquals(18, castleToHeath().minutes());
        assertEquals(1, castleToHeath().changes());
    }

    @Test
    @DisplayName("No route leads from Castle to Observatory")
    void noRoute() throws Exception {
        assertTrue(new Planner(city()).fastest("Castle", "Observatory").isEmpty());
    }

    @Test
    @DisplayName("The directions from Castle to Heath are those in the statement")
    void directions() throws Exception {
        List<String> sentences = List.of(
                "Take the Red line from Castle to Exchange (1 stop, 2 minutes).",
                "Change to the Blue line for Heath (3 stops, 12 minutes).",
                "Arrive after 18 minutes, with 1 change.");
        assertEquals(sentences, Directions.describe(castleToHeath()));
    }

    @Test
    @DisplayName("Castle to Heath costs 270 at noon, and 320 at 08:00")
    void fares() throws Exception {
        assertEquals(270, Fares.price(castleToHeath(), LocalTime.NOON));
        assertEquals(320, Fares.price(castleToHeath(), LocalTime.of(8, 0)));
    }

    @Test
    @DisplayName("A card with 500 holds 230 after Castle to Heath at noon")
    void paying() throws Exception {
        TravelCard card = new TravelCard();
        card.topUp(500);
        card.pay(castleToHeath(), LocalDateTime.of(2030, 1, 7, 12, 0));
        assertEquals(230, card.balance());
    }
}
