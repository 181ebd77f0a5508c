package gradeline.runner;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;

/** Holds back generated tests, which no selector can leave out before they exist. */
public final class Gate implements ExecutionCondition, InvocationInterceptor {
    /** The unique ids of the tests that must not run in this launch. */
    static final Set<String> CLOSED = ConcurrentHashMap.newKeySet();

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return CLOSED.contains(context.getUniqueId())
            ? ConditionEvaluationResult.disabled(null)
            : ConditionEvaluationResult.enabled(null);
    }

    @Override
    public void interceptDynamicTest(
        Invocation<Void> test, DynamicTestInvocationContext dynamic, ExtensionContext context)
        throws Throwable {
        if (CLOSED.contains(context.getUniqueId())) {
            test.skip();
        } else {
            test.proceed();
        }
    }
}
