"""A class of 150 lines with 20 tests, in each language: five copies of one part, each its own way.

No mutant loops for ever: the other tools wait for seconds on each, which would hide all else.
"""

from gradeline_sdk import Files

JAVA = """
    private int paid{n};

    /** The fare for a ride, which is capped. */
    public int fare{n}(int stops) {{
        if (stops < 0) {{
            throw new IllegalArgumentException("stops");
        }}
        return Math.min({n} + stops * 3 - stops / 9, 40);
    }}

    /** Pays for some rides, and counts the long ones. */
    public int ride{n}(int[] rides) {{
        int count = 0;
        for (int at = 0; at < rides.length; at++) {{
            paid{n} += fare{n}(rides[at]);
            if (rides[at] >= 5) {{
                count++;
            }}
        }}
        return count;
    }}

    public int coins{n}() {{
        int coins = 0;
        for (char digit : String.valueOf(paid{n}).toCharArray()) {{
            coins += digit - '0';
        }}
        return paid{n} > 99 ? 0 : coins;
    }}
"""
JAVA_TESTS = """
    @Test void fare{n}() {{ assertEquals({n} + 6, till.fare{n}(2)); }}
    @Test void refuses{n}() {{ assertThrows(RuntimeException.class, () -> till.fare{n}(-1)); }}
    @Test void rides{n}() {{ assertEquals(2, till.ride{n}(new int[] {{1, 5, 9}})); }}
    @Test void coins{n}() {{ till.ride{n}(new int[] {{30}}); assertEquals(4, till.coins{n}()); }}
"""
JAVA_SUITE = """import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.Test;

class TillTest {
    private final Till till = new Till();
"""
PYTHON = '''
    def fare{n}(self, stops):
        """The fare for a ride, which is capped."""
        if stops < 0:
            raise ValueError("stops")
        fare = {n} + stops * self.step
        if fare > self.cap:
            return self.cap
        return fare

    def ride{n}(self, rides):
        """Pays for some rides, and lists the long ones."""
        long = []
        rides = list(rides)
        for stops in rides:
            self.paid += self.fare{n}(stops)
            if stops >= 5:
                long.append(stops)
        return long

    def coins{n}(self):
        """What pays for the rides so far."""
        coins = []
        for left in range(self.paid):
            if left % self.coin == 0:
                coins.append(self.coin)
        self.history = coins
        count = len(coins)
        return count
'''
PYTHON_START = """class Till:
    def __init__(self):
        self.paid, self.step, self.cap, self.coin = 0, 3, 40, 10
"""
PYTHON_TESTS = """
def test_fare{n}():
    assert Till().fare{n}(2) == {n} + 6

def test_refuses{n}():
    with pytest.raises(ValueError):
        Till().fare{n}(-1)

def test_rides{n}():
    assert Till().ride{n}([1, 5, 9]) == [5, 9]

def test_coins{n}():
    till = Till()
    till.ride{n}([30])
    assert till.coins{n}() == 4
"""


def submission(prefix: str, number: int) -> Files:
    """Different code for each number, so that no cache of results can help."""

    def parts(template: str) -> str:
        return "".join(template.format(n=n) for n in range(1, 6))

    if prefix == "java":
        code = f"public class Till {{{parts(JAVA)}    private int own{number};\n}}\n"
        files = {"Till.java": code, "TillTest.java": f"{JAVA_SUITE}{parts(JAVA_TESTS)}}}\n"}
    else:
        code = f"{PYTHON_START}{parts(PYTHON)}\n    own{number} = None\n"
        tests = f"import pytest\nfrom till import Till\n{parts(PYTHON_TESTS)}"
        files = {"till.py": code, "test_till.py": tests}
    return {path: text.encode() for path, text in files.items()}
