import java.util.Scanner;

/** Gives change in as few coins as possible. */
public class Till {
    private static final int[] COINS = {200, 100, 50, 20, 10, 5, 2, 1};

    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        int price = in.nextInt();
        int paid = in.nextInt();
        if (paid < price) {
            System.out.println("Short by " + (price - paid));
            System.exit(1);
        }
        int change = paid - price;
        System.out.println("Change: " + change);
        for (int coin : COINS) {
            if (change >= coin) {
                System.out.println(change / coin + " x " + coin);
                change %= coin;
            }
        }
    }
}
