import java.util.Scanner;

public class Till {
    static int give(int rest, int coin) {
        if (rest >= coin) {
            System.out.println(rest / coin + " x " + coin);
        }
        return rest % coin;
    }

    public static void main(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        int rest = -keyboard.nextInt() + keyboard.nextInt();
        if (rest < 0) {
            System.out.println("Short by " + -rest);
            System.exit(1);
        }
        System.out.println("Change: " + rest);
        give(give(give(give(give(give(give(give(rest, 200), 100), 50), 20), 10), 5), 2), 1);
    }
}
