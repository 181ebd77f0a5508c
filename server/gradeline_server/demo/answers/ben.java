import java.util.Scanner;
import java.util.stream.IntStream;

public class Till {
    private int owed;

    private String pay(int coin) {
        int before = owed;
        owed = Math.floorMod(owed, coin);
        return before == owed ? "" : String.format("%d x %d\n", (before - owed) / coin, coin);
    }

    public static void main(String[] args) {
        int[] amounts = new Scanner(System.in).tokens().mapToInt(Integer::parseInt).toArray();
        Till till = new Till();
        till.owed = amounts[1] - amounts[0];
        if (amounts[0] > amounts[1]) {
            System.out.format("Short by %d\n", amounts[0] - amounts[1]);
            Runtime.getRuntime().exit(1);
        }
        System.out.format("Change: %d\n", till.owed);
        IntStream.of(200, 100, 50, 20, 10, 5, 2, 1).mapToObj(till::pay).forEach(System.out::print);
    }
}
