import java.util.NoSuchElementException;

/** A stack of plates, kept as a chain of nodes. */
public class Plates {
    private record Node(String plate, Node below) {}

    private Node top;

    public void push(String plate) {
        top = new Node(plate, top);
    }

    public String pop() {
        if (top == null) {
            throw new NoSuchElementException();
        }
        String plate = top.plate();
        top = top.below();
        return plate;
    }

    public int size() {
        return count(top);
    }

    private static int count(Node node) {
        int count = 0;
        for (Node at = node; at != null; at = at.below()) {
            count++;
        }
        return count;
    }
}
