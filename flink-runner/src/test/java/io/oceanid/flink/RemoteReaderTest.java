package io.oceanid.flink;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import io.oceanid.cdc.copy.SplitCoordinator;
import io.oceanid.flink.Messages.Call;
import io.oceanid.flink.Messages.Verb;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class RemoteReaderTest {
    private final Map<String, String> answers = new ConcurrentHashMap<>();
    private final CountDownLatch labelAnswered = new CountDownLatch(1);
    private final RemoteReader reader = new RemoteReader(call(Verb.READY, ""), (call, answer) -> {
        answers.put(call.id(), answer);
        if (call.verb() == Verb.OPEN_LABEL) {
            labelAnswered.countDown();
        }
    });

    /** An earlier load of the reader's has the budget's only place. */
    private final Semaphore budget = new Semaphore(0);

    private final SplitCoordinator feed = Reflection.newProxy(SplitCoordinator.class, (proxy, method, arguments) -> {
        switch (method.getName()) {
            case "openLabel" -> budget.acquire();
            case "answered" -> budget.release();
            case "overloaded" -> labelAnswered.await();
            default -> {
                return 7;
            }
        }
        return "second";
    });

    private static Call call(Verb verb, Object argument) {
        return new Call(verb.name(), "0#0", verb, Messages.write(argument));
    }

    @Test
    void aLabelThatWaitsForTheBudgetDoesNotKeepAnEarlierLoadFromEnding() throws InterruptedException {
        reader.deliver(call(Verb.OPEN_LABEL, 1));
        reader.deliver(call(Verb.ANSWERED, "first"));
        reader.deliver(call(Verb.OVERLOADED, "second"));
        reader.deliver(call(Verb.DONE, ""));
        reader.serve(null, feed, () -> {});
        assertThat(answers).containsEntry("OPEN_LABEL", Messages.write(new Messages.Label("second", 7)));
    }

    @Test
    void aLostReaderIsRefusedTheLabelThatItWaitedFor() throws InterruptedException {
        reader.deliver(call(Verb.OPEN_LABEL, 1));
        reader.deliver(call(Verb.LOST, ""));
        reader.serve(null, feed, () -> {});
        assertThat(answers).containsEntry("OPEN_LABEL", Messages.REFUSED);
    }
}
