package gradeline.tools;

import static org.objectweb.asm.Opcodes.*;

import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.DiagnosticCollector;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.tree.*;

/** Fits classes for trials: they count their steps, and hold the mutants of any given sources. */
final class Metering {
    /** The guarded classes are a student's, and may not look inside the program. */
    record Request(Map<String, String> metered, Set<String> guarded, Map<String, String> files) {}

    /** The face is all that other classes can be compiled against, constants' values included. */
    record Metered(Map<String, String> classes, List<Site.Mutant> mutants, Set<String> face) {}

    private static final Pattern BARRED = Pattern.compile(
        "java/lang/reflect/(?!Array\\.).*|java/lang/(invoke|management|foreign|classfile|instrument)/.*"
            + "|java/lang/Class\\.(forName|newInstance|getDeclared.*|get(Field|Method|Constructor)s?"
            + "|getRecordComponents|getProtectionDomain)|java/.*ClassLoader\\.(?!get(System)?Resource).*"
            + "|java/lang/(StackWalker|ProcessBuilder|ProcessHandle)\\..*|java/lang/Runtime\\.exec"
            + "|.*\\.get(StackTrace|AllStackTraces)|java/beans/(?!Property).*"
            + "|(javax/(management|script|tools)|com/sun|sun|jdk|org/junit/platform)/.*"
            + "|gradeline/(?!Unbuilt\\.<init>|Chance\\b).*");
    private static final Set<String> REDIRECTED = Set.of(
        "java/lang/IO.readln()Ljava/lang/String;",
        "java/lang/IO.readln(Ljava/lang/String;)Ljava/lang/String;");

    private Metering() {}

    static Metered of(Request request, Javac.Request sources) throws IOException {
        Map<String, List<Site>> sites = sites(sources);
        Metered metered = new Metered(new TreeMap<>(), new ArrayList<>(), new TreeSet<>());
        new TreeMap<>(request.metered()).forEach((name, code) -> {
            boolean guarded = request.guarded().contains(name);
            List<Site> own = sites.getOrDefault(request.files().get(name), List.of());
            int known = metered.mutants().size();
            try {
                metered.classes().put(name, meter(code, guarded, own, metered));
            } catch (MethodTooLargeException | ClassTooLargeException tooLargeForMutants) {
                metered.mutants().subList(known, metered.mutants().size()).clear();
                own.stream().filter(it -> it.firstIndex >= known).forEach(it -> it.firstIndex = -1);
                metered.classes().put(name, meter(code, guarded, List.of(), metered));
            }
        });
        return metered;
    }

    private static Map<String, List<Site>> sites(Javac.Request request) throws IOException {
        Map<String, List<Site>> sites = new HashMap<>();
        if (!request.sources().isEmpty()) {
            var task = Javac.task(
                request, Javac.files(request), new DiagnosticCollector<>(), new StringWriter());
            var units = task.parse();
            task.analyze();
            for (var unit : units) {
                String path = unit.getSourceFile().getName();
                sites.put(path, Sites.of(unit, Trees.instance(task), request.sources().get(path)));
            }
        }
        return sites;
    }

    private static String meter(String code, boolean guarded, List<Site> sites, Metered into) {
        ClassNode type = new ClassNode();
        new ClassReader(Base64.getDecoder().decode(code)).accept(type, ClassReader.EXPAND_FRAMES);
        face(type, into.face());
        // Lambdas are numbered in the order of the source.
        type.methods.stream().filter(method -> method.instructions.size() > 0)
            .sorted(Comparator.comparingInt(Metering::lambdaNumber)).forEach(method -> {
                tame(method, guarded);
                if ((method.access & ACC_SYNTHETIC) == 0 || lambdaNumber(method) >= 0) {
                    new Mutator(type.name, method, sites, into.mutants()).run();
                }
                countSteps(method);
            });
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return Base64.getEncoder().encodeToString(writer.toByteArray());
    }

    private static int lambdaNumber(MethodNode method) {
        return method.name.matches("lambda\\$.*\\$\\d{1,9}")
            ? Integer.parseInt(method.name.substring(method.name.lastIndexOf('$') + 1)) : -1;
    }

    private static void face(ClassNode type, Set<String> face) {
        face.add(type.name + " " + type.superName + " " + type.interfaces);
        type.fields.stream().filter(it -> (it.access & (ACC_PRIVATE | ACC_SYNTHETIC)) == 0)
            .forEach(it -> face.add(type.name + "." + it.name + it.desc + it.access + " " + it.value));
        type.methods.stream()
            .filter(it -> (it.access & (ACC_PRIVATE | ACC_SYNTHETIC)) == 0 && !it.name.equals("<clinit>"))
            .forEach(it -> face.add(type.name + "." + it.name + it.desc + (it.access & ACC_STATIC)));
    }

    /** Redirects input, and stops guarded code just before it would look inside the program. */
    private static void tame(MethodNode method, boolean guarded) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (guarded && members(instruction).anyMatch(BARRED.asMatchPredicate())) {
                method.instructions.insertBefore(instruction, meter("bar", "()V"));
            } else if (instruction instanceof MethodInsnNode call
                && REDIRECTED.contains(call.owner + "." + call.name + call.desc)) {
                call.owner = Edits.METER;
            }
        }
    }

    /** What an instruction calls, or makes a method reference to. */
    private static Stream<String> members(AbstractInsnNode instruction) {
        return switch (instruction) {
            case MethodInsnNode it -> Stream.of(it.owner + "." + it.name);
            case InvokeDynamicInsnNode it -> Stream.of(it.bsmArgs).filter(Handle.class::isInstance)
                .map(Handle.class::cast).map(handle -> handle.getOwner() + "." + handle.getName());
            default -> Stream.of();
        };
    }

    private static void countSteps(MethodNode method) {
        Set<AbstractInsnNode> passed = new HashSet<>();
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction instanceof LabelNode) {
                passed.add(instruction);
            } else if (instruction instanceof JumpInsnNode jump && passed.contains(jump.label)) {
                method.instructions.insertBefore(jump, meter("step", "()V"));
            }
        }
        method.instructions.insert(meter("step", "()V"));
    }

    private static MethodInsnNode meter(String name, String descriptor) {
        return new MethodInsnNode(INVOKESTATIC, Edits.METER, name, descriptor);
    }
}
