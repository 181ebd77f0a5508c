import java.util.Scanner;

/** Finds two sandbags that together weigh what a gap needs. */
public class Sandbags {
    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        int needed = in.nextInt();
        int[] bags = in.tokens().mapToInt(Integer::parseInt).toArray();
        for (int first = 0; first < bags.length; first++) {
            for (int second = first + 1; second < bags.length; second++) {
                if (bags[first] + bags[second] == needed) {
                    System.out.println(bags[first] + " " + bags[second]);
                    return;
                }
            }
        }
    }
}
