package gradeline.tools;

import java.util.ArrayList;
import java.util.List;

/** A place in the source that is worth mutating, or that must be told from those that are. */
final class Site {
    /** See the SDK's Mutant. */
    record Mutant(String file, long line, long column, String routine, String change) {}

    /** What its instruction must be, as `Mutator` names instructions. */
    final String kind;
    final boolean inLambda;
    /** The lines that javac may give its instruction. */
    final long firstLine;
    final long lastLine;
    /** In the order that `Mutator` expects for the kind. None if the place is to be left alone. */
    final List<Mutant> mutants = new ArrayList<>();
    /** For a `return`, what each mutant returns, as source. */
    final List<String> values = new ArrayList<>();
    /** Code in an initializer or a `finally` is compiled several times. */
    int instructions;
    /** The index of its first mutant among all, once an instruction has been found for it. */
    int firstIndex = -1;

    Site(String kind, boolean inLambda, long firstLine, long lastLine) {
        this.kind = kind;
        this.inLambda = inLambda;
        this.firstLine = firstLine;
        this.lastLine = lastLine;
    }
}
