public class IntStack {
    private int[] values = new int[2];
    private int count;

    public boolean isEmpty() {
        return count == 0;
    }

    public void push(int value) {
    }

    public int pop() {
        return 0;
    }
}
