package gradeline.tools;

import static org.objectweb.asm.Opcodes.*;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.*;

/** Finds the instruction of each site, and builds its mutants into one method, switched off. */
final class Mutator {
    static final Map<String, String> OTHER_SIGN = Map.ofEntries(
        Map.entry("+", "-"), Map.entry("-", "+"), Map.entry("*", "/"), Map.entry("/", "*"),
        Map.entry("%", "*"), Map.entry("&", "|"), Map.entry("|", "&"), Map.entry("^", "&"),
        Map.entry("<<", ">>"), Map.entry(">>", "<<"), Map.entry(">>>", "<<"));
    private static final List<String> ARITHMETIC = List.of("+", "-", "*", "/", "%");
    private static final List<String> BITWISE = List.of("<<", ">>", ">>>", "&", "|", "^");

    private final MethodNode method;
    private final List<Site> sites;
    private final List<Site.Mutant> mutants;
    private final AnalyzerAdapter frames;
    private int line;

    /** Adds to `mutants`, whose indexes the code then has in it. */
    Mutator(String owner, MethodNode method, List<Site> sites, List<Site.Mutant> mutants) {
        this.method = method;
        this.sites = sites;
        this.mutants = mutants;
        frames = new AnalyzerAdapter(owner, method.access, method.name, method.desc, null);
    }

    static String kindOfSign(String sign) {
        return sign.equals("+") || sign.equals("-") ? "sum" : sign;
    }

    void run() {
        AbstractInsnNode[] code = method.instructions.toArray();
        String[] kinds = new String[code.length];
        for (int at = 0; at < code.length; at++) {
            kinds[at] = kind(code[at]);
        }
        for (int at = 0; at < code.length; at++) {
            line = code[at] instanceof LineNumberNode it ? it.line : line;
            Site site = kinds[at] == null ? null : claim(kinds[at]);
            boolean removes = site != null && site.kind.matches("(call|field) .*");
            if (removes && !Edits.isConstructing(frames)) {
                Edits.skippable(method, code[at], frames, index(site));
                continue;
            }
            code[at].accept(frames);
            if (site != null && !removes) {
                method.instructions.insertBefore(code[at], replacement(code[at], site));
                method.instructions.remove(code[at]);
            }
        }
    }

    /** The next site of this kind on this line. Null if there is none, or it has no mutants. */
    private Site claim(String kind) {
        boolean inLambda = method.name.startsWith("lambda$");
        Site site = sites.stream()
            .filter(it -> it.kind.equals(kind) && it.inLambda == inLambda
                && it.firstLine <= line && line <= it.lastLine)
            .min(Comparator.comparingInt(it -> it.instructions)).orElse(null);
        if (site != null) {
            site.instructions++;
        }
        return site == null || site.mutants.isEmpty() ? null : site;
    }

    private int index(Site site) {
        if (site.firstIndex < 0) {
            site.firstIndex = mutants.size();
            mutants.addAll(site.mutants);
        }
        return site.firstIndex;
    }

    /** Null for an instruction that is never mutated, or that javac made for a loop or a switch. */
    private String kind(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (instruction instanceof JumpInsnNode && opcode != GOTO) {
            int relation = relation(opcode);
            return isMadeUp(instruction.getPrevious()) ? null
                : relation < 2 ? "equality" : relation < 4 ? "less" : "greater";
        } else if (instruction instanceof IincInsnNode it) {
            return isNamed(it.var, it) ? "sum" : null;
        } else if (instruction instanceof MethodInsnNode call) {
            int next = call.getNext().getOpcode();
            return call.desc.endsWith(")V") || next == POP || next == POP2 ? "call " + call.name : null;
        } else if (opcode == PUTFIELD || opcode == PUTSTATIC) {
            return "field " + ((FieldInsnNode) instruction).name;
        }
        return opcode >= INEG && opcode <= DNEG ? "minus"
            : opcode >= IRETURN && opcode <= ARETURN ? "return"
            : sign(opcode) == null ? null : kindOfSign(sign(opcode));
    }

    private boolean isMadeUp(AbstractInsnNode operand) {
        return switch (operand) {
            case VarInsnNode it -> !isNamed(it.var, it);
            case FieldInsnNode it -> it.name.equals("$assertionsDisabled");
            case MethodInsnNode it -> it.name.equals("hasNext") && isMadeUp(it.getPrevious());
            default -> false;
        };
    }

    private boolean isNamed(int slot, AbstractInsnNode where) {
        InsnList code = method.instructions;
        return method.localVariables != null && method.localVariables.stream().anyMatch(it -> it.index == slot
            && code.indexOf(it.start) <= code.indexOf(where) && code.indexOf(where) <= code.indexOf(it.end));
    }

    private InsnList replacement(AbstractInsnNode instruction, Site site) {
        int opcode = instruction.getOpcode();
        int index = index(site);
        if (instruction instanceof JumpInsnNode jump) {
            return Edits.jump(jump, relation(opcode), index, site.mutants.size() > 1 ? index + 1 : -1);
        } else if (instruction instanceof IincInsnNode increment) {
            return Edits.increment(increment, index);
        } else if (site.kind.equals("return")) {
            return Edits.result(Type.getReturnType(method.desc), site.values, index);
        } else if (site.kind.equals("minus")) {
            return Edits.negation(opcode, "IJFD".charAt(opcode - INEG), index);
        }
        String sign = sign(opcode);
        char type = opcode <= DREM ? "IJFD".charAt((opcode - IADD) % 4) : "IJ".charAt((opcode - ISHL) % 2);
        return Edits.calculation(type, sign, OTHER_SIGN.get(sign), index);
    }

    private static String sign(int opcode) {
        return opcode >= IADD && opcode <= DREM ? ARITHMETIC.get((opcode - IADD) / 4)
            : opcode >= ISHL && opcode <= LXOR ? BITWISE.get((opcode - ISHL) / 2) : null;
    }

    /** As `Mutations.compare` takes it. */
    private static int relation(int jump) {
        return jump >= IFNULL ? jump - IFNULL : (jump - IFEQ) % 6;
    }
}
