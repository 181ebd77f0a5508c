import java.util.Scanner;

/** Works out the change. */
public class Till {
    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        int[] coins = {1, 2, 5, 10, 20, 50, 100, 200};
        int[] used = new int[coins.length];
        int cost = sc.nextInt();
        int given = sc.nextInt();
        int sum = 0;
        int at = coins.length - 1;
        // Start with the largest coin.
        while (at >= 0 && cost + sum != given) {
            if (cost + sum + coins[at] <= given) {
                used[at] = used[at] + 1;
                sum = sum + coins[at];
            }
            else at = at - 1;
        }
        if (at == -1) {
            System.out.println("Short by " + (cost - given));
            System.exit(1);
        }
        else System.out.println("Change: " + sum);

        for (int k = used.length - 1; k > 0; k--) {
            if (used[k] != 0) System.out.println(used[k] + " x " + coins[k]);
        }
    }
}
