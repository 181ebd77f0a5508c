import java.util.Arrays;

public class IntStack {
    private int[] values = new int[2];
    private int count;

    public boolean isEmpty() {
        return count == 0;
    }

    public void push(int value) {
        if (count == values.length) {
            values = Arrays.copyOf(values, 2 * count);
        }
        values[count++] = value;
    }

    public int pop() {
        if (isEmpty()) {
            throw new IllegalStateException("The stack is empty");
        }
        return values[--count];
    }
}
