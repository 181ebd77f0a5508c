import java.util.Scanner;

/** Gives change in as few coins as possible. */
public class Till {
    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        int price = in.nextInt();
        int paid = in.nextInt();
    }
}
