import java.util.ArrayList;
import java.util.List;

public class Till {
    record Pile(int count, int coin) {}

    static List<Pile> piles(int amount, List<Integer> coins) {
        var found = new ArrayList<Pile>();
        if (!coins.isEmpty()) {
            found.add(new Pile(amount / coins.get(0), coins.get(0)));
            found.addAll(piles(amount % coins.get(0), coins.subList(1, coins.size())));
        }
        found.removeIf(pile -> pile.count() == 0);
        return found;
    }

    public static void main(String[] args) throws Exception {
        String[] words = new String(System.in.readAllBytes()).trim().split("\\s+");
        int due = Integer.parseInt(words[1]) - Integer.parseInt(words[0]);
        System.out.printf(due < 0 ? "Short by %d%n" : "Change: %d%n", Math.abs(due));
        piles(Math.max(due, 0), List.of(200, 100, 50, 20, 10, 5, 2, 1))
            .forEach(pile -> System.out.printf("%d x %d%n", pile.count(), pile.coin()));
        System.exit(due < 0 ? 1 : 0);
    }
}
