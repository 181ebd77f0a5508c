package student.testingsupport.annotations;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** A test's weight or, on a class, the weight of all its tests together. */
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface ScoringWeight {
    double value();

    /** On a class: the weight of a test that states none. */
    double defaultMethodWeight() default 1;
}
