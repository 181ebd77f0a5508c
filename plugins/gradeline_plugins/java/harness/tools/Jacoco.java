package gradeline.tools;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.ILine;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.data.ExecutionDataStore;
import org.jacoco.core.instr.Instrumenter;
import org.jacoco.core.internal.data.CRC64;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** Puts JaCoCo's probes into classes, and reads their coverage from the probes that were hit. */
final class Jacoco {
    /** Each of `probes` is lines of `class 0110`, as the runner reports them. */
    record Request(Map<String, String> classes, List<String> probes) {}

    record Instrumented(Map<String, String> classes) {}

    /**
     * A line is its number, then covered and total instructions, then covered and total branches.
     * A method is its first line, then 1 if it ran.
     */
    record Counts(List<int[]> lines, List<int[]> methods) {}

    record Analysis(Map<String, Counts> classes) {}

    private static final Instrumenter INSTRUMENTER = new Instrumenter((id, name, count, code) -> {
        code.visitLdcInsn(name.replace('/', '.'));
        code.visitLdcInsn(count);
        code.visitMethodInsn(
            Opcodes.INVOKESTATIC, "gradeline/Probes", "of", "(Ljava/lang/String;I)[Z", false);
        return 2;
    });

    private Jacoco() {}

    static Instrumented instrument(Request request) {
        Map<String, String> classes = new LinkedHashMap<>();
        request.classes().forEach((name, code) -> {
            try {
                byte[] probed = INSTRUMENTER.instrument(Base64.getDecoder().decode(code), name);
                classes.put(name, Base64.getEncoder().encodeToString(probed));
            } catch (IOException tooLargeForProbes) {
                // As under JaCoCo's agent, the class runs as it is and counts as uncovered.
                classes.put(name, code);
            }
        });
        return new Instrumented(classes);
    }

    static Analysis analyse(Request request) throws IOException {
        Map<String, boolean[]> hits = new LinkedHashMap<>();
        request.probes().stream().flatMap(String::lines).forEach(line -> {
            int start = line.lastIndexOf(' ') + 1;
            boolean[] probes = hits.computeIfAbsent(
                line.substring(0, start).strip(), name -> new boolean[line.length() - start]);
            for (int at = 0; at < probes.length; at++) {
                probes[at] |= line.startsWith("1", start + at);
            }
        });
        Map<String, Counts> classes = new LinkedHashMap<>();
        for (var entry : request.classes().entrySet()) {
            String name = entry.getKey();
            byte[] code = withoutAnnotations(Base64.getDecoder().decode(entry.getValue()));
            var store = new ExecutionDataStore();
            if (hits.containsKey(name)) {
                store.put(new ExecutionData(CRC64.classId(code), name.replace('.', '/'), hits.get(name)));
            }
            new Analyzer(store, type -> classes.put(name, counts(type))).analyzeClass(code, name);
        }
        return new Analysis(classes);
    }

    /** JaCoCo leaves out whatever has an annotation named Generated, which a student can write. */
    private static byte[] withoutAnnotations(byte[] code) {
        ClassNode type = new ClassNode();
        new ClassReader(code).accept(type, 0);
        type.visibleAnnotations = type.invisibleAnnotations = null;
        type.methods.forEach(it -> it.visibleAnnotations = it.invisibleAnnotations = null);
        ClassWriter writer = new ClassWriter(0);
        type.accept(writer);
        return writer.toByteArray();
    }

    private static Counts counts(IClassCoverage type) {
        Counts counts = new Counts(new ArrayList<>(), new ArrayList<>());
        for (int number = type.getFirstLine(); number <= type.getLastLine(); number++) {
            ILine line = type.getLine(number);
            var instructions = line.getInstructionCounter();
            var branches = line.getBranchCounter();
            if (instructions.getTotalCount() > 0) {
                counts.lines().add(new int[] {
                    number, instructions.getCoveredCount(), instructions.getTotalCount(),
                    branches.getCoveredCount(), branches.getTotalCount()});
            }
        }
        type.getMethods().forEach(it -> counts.methods().add(
            new int[] {it.getFirstLine(), it.getMethodCounter().getCoveredCount()}));
        return counts;
    }
}
