package gradeline.tools;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;

import gradeline.programs.Confinement;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;

/** A compiled class, with what the grader needs to know of it. The fields become JSON. */
final class ClassFacts {
    private static final int CLASS_CONSTANT = 7;

    final String file;
    final String code;
    /** A hash of all that code compiled against this class depends on, but for `privates`. */
    final String api;
    /** The private fields and methods, by name. They matter only to code that has that name. */
    final Map<String, String> privates = new TreeMap<>();
    final Set<String> supertypes = new TreeSet<>();
    /** The classes that it uses, other than the JDK's. */
    final Set<String> uses = new TreeSet<>();
    /** Those on the class and on its members. */
    final Set<String> annotations = new TreeSet<>();
    final Set<String> methods = new TreeSet<>();
    /** Whether it can be made on its own: it is not abstract, inner, local or anonymous. */
    final boolean standalone;
    /** Whether it has static state, or code that runs when it is loaded. */
    final boolean stateful;
    /** Whether it uses nothing of the JDK's that could outlive its tests. */
    final boolean confined;

    ClassFacts(String file, byte[] bytes) {
        this.file = file;
        code = Base64.getEncoder().encodeToString(bytes);
        ClassReader reader = new ClassReader(bytes);
        ClassNode type = new ClassNode();
        reader.accept(type, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);

        List<String> parents = new ArrayList<>(type.interfaces);
        parents.add(type.superName);
        parents.forEach(name -> supertypes.add(name.replace('/', '.')));
        char[] buffer = new char[reader.getMaxStringLength()];
        for (int item = 1; item < reader.getItemCount(); item++) {
            int offset = reader.getItem(item);
            if (offset > 0 && reader.readByte(offset - 1) == CLASS_CONSTANT) {
                uses.add(reader.readUTF8(offset, buffer).replace('/', '.'));
            }
        }
        uses.removeIf(name -> name.startsWith("java.") || name.startsWith("["));
        note(type.visibleAnnotations);
        type.fields.forEach(field -> note(field.visibleAnnotations));
        type.methods.removeIf(method -> (method.access & ACC_SYNTHETIC) != 0);
        type.methods.forEach(method -> {
            note(method.visibleAnnotations);
            methods.add(method.name);
        });
        standalone = (type.access & ACC_ABSTRACT) == 0 && type.outerClass == null
            && type.innerClasses.stream()
                .noneMatch(it -> it.name.equals(type.name) && (it.access & ACC_STATIC) == 0);
        stateful = methods.contains("<clinit>") || type.fields.stream()
            .anyMatch(field -> (field.access & (ACC_STATIC | ACC_FINAL)) == ACC_STATIC);
        confined = Confinement.holdsAsItIs(bytes);

        type.innerClasses.removeIf(it -> it.outerName == null || it.name.startsWith("java/"));
        type.nestMembers = null;
        type.fields.sort(Comparator.comparing(it -> it.name));
        type.methods.sort(Comparator.comparing(it -> it.name + it.desc));
        type.fields.removeIf(it -> setAside(it.access, it.name, it.desc + it.signature));
        type.methods.removeIf(it -> setAside(it.access, it.name, it.desc + it.signature));
        ClassWriter outside = new ClassWriter(0);
        type.accept(outside);
        api = sha256(outside.toByteArray());
    }

    private boolean setAside(int access, String name, String type) {
        boolean isPrivate = (access & ACC_PRIVATE) != 0 && !name.equals("<init>");
        if (isPrivate) {
            privates.merge(name, access + type, String::concat);
        }
        return isPrivate || name.equals("<clinit>");
    }

    private static String sha256(byte[] bytes) {
        try {
            return Base64.getEncoder()
                .encodeToString(MessageDigest.getInstance("SHA-256").digest(bytes));
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private void note(List<AnnotationNode> found) {
        if (found != null) {
            found.forEach(it -> annotations.add(Type.getType(it.desc).getClassName()));
        }
    }
}
