import java.util.*;

/** A stack of plates. */
public class Plates {
    private final LinkedList<String> plates = new LinkedList<>();

    public void push(String plate) {
        plates.push(plate);
    }

    public String pop() {
        return plates.pop();
    }

    public int size() {
        return plates.size();
    }
}
