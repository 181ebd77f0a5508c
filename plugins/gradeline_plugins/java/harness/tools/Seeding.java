package gradeline.tools;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.objectweb.asm.Opcodes.*;

import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;
import org.objectweb.asm.tree.*;

/** Makes a class take its unseeded random numbers from Chance. No line or branch changes. */
final class Seeding {
    private static final String CHANCE = "gradeline/Chance";
    private static final String RANDOM = "java/util/Random";
    private static final String SECURE = "java/security/SecureRandom";
    private static final Set<String> SEEDABLE = Set.of(RANDOM, "java/util/SplittableRandom");
    private static final Set<String> REDIRECTED = Set.of(
        "java/lang/Math.random()D", "java/lang/StrictMath.random()D",
        "java/util/Collections.shuffle(Ljava/util/List;)V",
        "java/util/UUID.randomUUID()Ljava/util/UUID;",
        "java/util/random/RandomGenerator.getDefault()Ljava/util/random/RandomGenerator;",
        // ThreadLocalRandom is final and takes no seed, so it has become Random by then.
        RANDOM + ".current()L" + RANDOM + ";");

    private Seeding() {}

    static byte[] seeded(byte[] code) {
        String text = new String(code, ISO_8859_1);
        if (Stream.of("Random", "random", "shuffle").noneMatch(text::contains)) {
            return code;
        }
        ClassNode type = new ClassNode();
        var remapper = new SimpleRemapper("java/util/concurrent/ThreadLocalRandom", RANDOM);
        new ClassReader(code).accept(new ClassRemapper(type, remapper), 0);
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode instruction : method.instructions.toArray()) {
                seed(type, method, instruction);
            }
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    private static void seed(ClassNode type, MethodNode method, AbstractInsnNode instruction) {
        boolean isSecure = SECURE.equals(type.superName);
        if (instruction instanceof TypeInsnNode it) {
            if (it.getOpcode() == NEW && it.desc.equals(SECURE) && !isSecure) {
                it.desc = CHANCE + "$Secure";
            }
        } else if (instruction instanceof InvokeDynamicInsnNode it) {
            for (int at = 0; at < it.bsmArgs.length; at++) {
                if (it.bsmArgs[at] instanceof Handle handle) {
                    it.bsmArgs[at] = seeded(handle);
                }
            }
        } else if (instruction instanceof MethodInsnNode call) {
            String member = call.name + call.desc;
            if (REDIRECTED.contains(call.owner + "." + member)) {
                call.owner = CHANCE;
                call.itf = false;
            } else if (call.owner.equals(SECURE) && call.name.equals("<init>") && !isSecure) {
                call.owner = CHANCE + "$Secure";
            } else if (SEEDABLE.contains(call.owner) && member.equals("<init>()V")) {
                method.instructions.insertBefore(call, chance("seed", "()J"));
                call.desc = "(J)V";
            } else if (SEEDABLE.contains(call.owner) && member.matches("(<init>|setSeed)\\(J\\)V")) {
                method.instructions.insertBefore(call, chance("unclocked", "(J)J"));
            }
        }
    }

    private static Handle seeded(Handle handle) {
        String member = handle.getOwner() + "." + handle.getName() + handle.getDesc();
        if (member.equals(RANDOM + ".<init>()V")) {
            return new Handle(H_INVOKESTATIC, CHANCE, "newRandom", "()L" + RANDOM + ";", false);
        }
        return REDIRECTED.contains(member)
            ? new Handle(H_INVOKESTATIC, CHANCE, handle.getName(), handle.getDesc(), false) : handle;
    }

    private static MethodInsnNode chance(String name, String descriptor) {
        return new MethodInsnNode(INVOKESTATIC, CHANCE, name, descriptor);
    }
}
