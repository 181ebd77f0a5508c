import java.util.Scanner;

public class Main {
    // fragment: vowels.java

    public static void main(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        while (keyboard.hasNext()) {
            System.out.println(vowels(keyboard.next()));
        }
    }
}
