package gradeline.tools;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.*;

/** The instructions that put `gradeline.Mutations` in the place of one instruction. */
final class Edits {
    static final String METER = "gradeline/Meter";
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final Pattern FACTORY = Pattern.compile("(\\w+)\\.(\\w+)\\(\\)");

    private Edits() {}

    static InsnList jump(JumpInsnNode jump, int relation, int negated, int shifted) {
        int opcode = jump.getOpcode();
        InsnList code = opcode <= IFLE ? of(0) : opcode >= IFNULL ? of(new InsnNode(ACONST_NULL)) : of();
        code.add(opcode >= IF_ACMPEQ
            ? of(relation, negated, mutations("same", "(" + OBJECT + OBJECT + "II)Z"))
            : of(relation, negated, shifted, mutations("compare", "(IIIII)Z")));
        code.add(new JumpInsnNode(IFNE, jump.label));
        return code;
    }

    static InsnList increment(IincInsnNode it, int mutant) {
        return of(new VarInsnNode(ILOAD, it.var), it.incr, -it.incr, mutant, choose("I"),
            new InsnNode(IADD), new VarInsnNode(ISTORE, it.var));
    }

    static InsnList calculation(char type, String sign, String other, int mutant) {
        char right = sign.length() > 1 ? 'I' : type;
        return of((int) letter(sign), (int) letter(other), mutant,
            mutations("calculate", "(" + type + right + "CCI)" + type));
    }

    /** Multiplies the negative by 1, or in the mutant by -1. */
    static InsnList negation(int opcode, char type, int mutant) {
        Type number = Type.getType(String.valueOf(type));
        return of(new InsnNode(opcode), number(number, 1), number(number, -1), mutant,
            choose(number.getDescriptor()), new InsnNode(number.getOpcode(IMUL)));
    }

    static InsnList result(Type type, List<String> values, int firstMutant) {
        boolean isObject = type.getSort() >= Type.ARRAY;
        String kind = isObject ? OBJECT : type.getSort() <= Type.INT ? "I" : type.getDescriptor();
        InsnList code = new InsnList();
        for (int at = 0; at < values.size(); at++) {
            code.add(of(value(type, values.get(at)), firstMutant + at, choose(kind)));
        }
        if (isObject) {
            code.add(new TypeInsnNode(CHECKCAST, type.getInternalName()));
        }
        code.add(new InsnNode(type.getOpcode(IRETURN)));
        return code;
    }

    /** Has the mutant jump over a call or an assignment, and takes `frames` past it. */
    static void skippable(MethodNode method, AbstractInsnNode it, AnalyzerAdapter frames, int mutant) {
        List<Object> stack = List.copyOf(frames.stack);
        FrameNode before = frame(frames);
        it.accept(frames);
        Type result = it instanceof MethodInsnNode call ? Type.getReturnType(call.desc) : Type.VOID_TYPE;
        LabelNode run = new LabelNode();
        LabelNode end = new LabelNode();
        InsnList skip = of(mutant, new MethodInsnNode(INVOKESTATIC, METER, "on", "(I)Z"),
            new JumpInsnNode(IFEQ, run));
        for (int top = stack.size(); top > frames.stack.size() - result.getSize(); ) {
            boolean wide = stack.get(top - 1) == TOP;
            skip.add(new InsnNode(wide ? POP2 : POP));
            top -= wide ? 2 : 1;
        }
        if (result.getSize() > 0) {
            skip.add(of(value(result, result.getSort() >= Type.ARRAY ? "null" : "0")));
        }
        skip.add(of(new JumpInsnNode(GOTO, end), run, before));
        method.instructions.insertBefore(it, skip);
        // The next instruction may have a frame of its own, and two can't share a place.
        method.instructions.insert(it, of(end, frame(frames), new InsnNode(NOP)));
    }

    /** Whether an object is half made here, which a frame of our own can't describe. */
    static boolean isConstructing(AnalyzerAdapter frames) {
        return frames.stack == null || frames.stack.stream().anyMatch(Label.class::isInstance)
            || frames.locals.stream().anyMatch(Label.class::isInstance);
    }

    /** Anything but an instruction is pushed as a constant. */
    static InsnList of(Object... parts) {
        InsnList code = new InsnList();
        for (Object part : parts) {
            code.add(part instanceof AbstractInsnNode it ? it : new LdcInsnNode(part));
        }
        return code;
    }

    private static Object value(Type type, String source) {
        var factory = FACTORY.matcher(source);
        if (factory.matches()) {
            return new MethodInsnNode(INVOKESTATIC, type.getInternalName(), factory.group(2),
                "()" + type.getDescriptor(), !factory.group(1).equals("Optional"));
        }
        return switch (source) {
            case "null" -> new InsnNode(ACONST_NULL);
            case "\"\"" -> "";
            case "'?'" -> (int) '?';
            default -> number(type, source.equals("1") || source.equals("true") ? 1 : 0);
        };
    }

    private static Object number(Type type, int value) {
        return switch (type.getSort()) {
            case Type.LONG -> (Object) (long) value;
            case Type.FLOAT -> (Object) (float) value;
            case Type.DOUBLE -> (Object) (double) value;
            default -> (Object) value;
        };
    }

    private static FrameNode frame(AnalyzerAdapter frames) {
        Object[] locals = compact(frames.locals);
        Object[] stack = compact(frames.stack);
        return new FrameNode(F_NEW, locals.length, locals, stack.length, stack);
    }

    /** A frame lists a long or a double once, though it fills two slots. */
    private static Object[] compact(List<Object> slots) {
        List<Object> types = new ArrayList<>();
        for (int at = 0; at < slots.size(); at++) {
            types.add(slots.get(at));
            at += slots.get(at) == LONG || slots.get(at) == DOUBLE ? 1 : 0;
        }
        return types.toArray();
    }

    private static char letter(String sign) {
        return sign.equals(">>>") ? 'u' : sign.charAt(0);
    }

    private static MethodInsnNode choose(String type) {
        return mutations("choose", "(" + type + type + "I)" + type);
    }

    private static MethodInsnNode mutations(String name, String descriptor) {
        return new MethodInsnNode(INVOKESTATIC, "gradeline/Mutations", name, descriptor);
    }
}
