import java.util.Scanner;

public class Till {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        int[] values = {1, 2, 5, 10, 20, 50, 100, 200};
        int[] counts = new int[values.length];
        int price = input.nextInt();
        int paid = input.nextInt();
        int total = 0;
        int index = values.length - 1;
        while (index >= 0 && price + total != paid) {
            if (price + total + values[index] <= paid) {
                counts[index] = counts[index] + 1;
                total = total + values[index];
            } else {
                index = index - 1;
            }
        }
        if (index == -1) {
            System.out.println("Short by " + (price - paid));
            System.exit(1);
        } else {
            System.out.println("Change: " + total);
        }
        for (int i = counts.length - 1; i > 0; i--) {
            if (counts[i] != 0) {
                System.out.println(counts[i] + " x " + values[i]);
            }
        }
    }
}
