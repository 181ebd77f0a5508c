import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.StringTokenizer;

public class Till {
    public static void main(String[] args) throws IOException {
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        StringTokenizer line = new StringTokenizer(reader.readLine());
        long cost = Long.valueOf(line.nextToken());
        long back = Long.valueOf(line.nextToken()) - cost;
        boolean isShort = back < 0;
        StringBuilder text = new StringBuilder(isShort ? "Short by " : "Change: ").append(back);
        for (int scale = 100; scale > 0 && !isShort; scale /= 10) {
            for (int digit : scale == 100 ? new int[] {2, 1} : new int[] {5, 2, 1}) {
                long many = back / (digit * scale);
                back -= many * digit * scale;
                text.append(many == 0 ? "" : "\n" + many + " x " + digit * scale);
            }
        }
        System.out.println(text);
        if (isShort) {
            System.exit(1);
        }
    }
}
