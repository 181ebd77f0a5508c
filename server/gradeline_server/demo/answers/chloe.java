public class Till {
    public static void main(String[] args) {
        java.util.Scanner s = new java.util.Scanner(System.in);
        int a = s.nextInt(), b = s.nextInt();
        b -= a;
        System.out.print("Change: ");
        System.out.println(b);
        while (b > 0) {
            int c = b >= 200 ? 200 : b >= 50 ? 50 : b >= 20 ? 20 : b >= 2 ? 2 : 1;
            System.out.print(b / c);
            System.out.print(" x ");
            System.out.println(c);
            b = b % c;
        }
    }
}
