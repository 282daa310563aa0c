package io.oceanid.flink;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.oceanid.cdc.copy.CopyAssignment;
import io.oceanid.doris.DorisSettings;
import io.oceanid.source.SourceSettings;
import io.oceanid.source.TableLocked;
import io.oceanid.types.Failure;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.streaming.api.operators.collect.CollectCoordinationResponse;
import org.jspecify.annotations.Nullable;

/**
 * The messages that readers and the server exchange through the {@link CallRelay}. Passwords travel only in these,
 * never in the job graph, which Flink shows and stores.
 */
final class Messages {
    static final OperatorID RELAY = new OperatorID(1, 1);

    /** A reply to a {@link Call}, not in JSON: the server has not answered yet, so send the call again. */
    static final String PENDING = "PENDING";

    /** The server has ended the reader's turn. */
    static final String REFUSED = "REFUSED";

    /** There is no more work, or the server has stopped polling. */
    static final String DISMISSED = "DISMISSED";

    private static final ObjectMapper JSON = new ObjectMapper();

    enum Verb {
        /** Asks for {@link Work}. */
        READY,
        NEXT,
        NEXT_TABLE,
        THROTTLE,
        OPEN_LABEL,
        ANSWERED,
        FENCE,
        OVERLOADED,
        FILTERED,
        LOADED,
        DONE,
        /** Carries a {@link Problem}. */
        FAILED,
        /** Sent by the relay, about a reader that Flink has given up. */
        LOST
    }

    /** @param reader one attempt of one subtask */
    record Call(String id, String reader, Verb verb, String json) implements CoordinationRequest {
        @Override
        public String toString() {
            return verb + " of reader " + reader;
        }
    }

    record Answer(String callId, String json) implements CoordinationRequest {
        @Override
        public String toString() {
            return "the answer to " + callId;
        }
    }

    /** Asks for {@link News}. Safe to repeat. */
    record Poll(long callsSeen) implements CoordinationRequest {}

    record Dismiss() implements CoordinationRequest {}

    /** @param relay changes when another JobManager takes the job over */
    record News(String relay, List<Call> calls) {}

    /** @param driverClass in the job's driver jar; null for the bundled driver */
    record Work(
            SourceSettings source,
            @Nullable String driverClass,
            DorisSettings doris,
            String database,
            CopyAssignment assignment) {}

    /** @param loadsAtOnce the reader's part of the cluster's budget, as it is now */
    record Label(String name, int loadsAtOnce) {}

    record Problem(Failure.Kind kind, String message, boolean tableLocked) {
        static Problem of(Failure failure) {
            return new Problem(failure.kind(), failure.getMessage(), failure instanceof TableLocked);
        }

        Failure toFailure() {
            return tableLocked ? new TableLocked(message, null) : new Failure(kind, message, null);
        }
    }

    private Messages() {}

    static String reader(int subtask, int attempt) {
        return subtask + "#" + attempt;
    }

    /** Flink reads a reply without the job's jars, so it has to be a class of Flink's own. */
    static CoordinationResponse reply(String text) {
        return new CollectCoordinationResponse(text, 0, List.of());
    }

    static String text(CoordinationResponse reply) {
        return ((CollectCoordinationResponse) reply).getVersion();
    }

    static String write(@Nullable Object value) {
        try {
            return JSON.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T> T read(String json, Class<T> type) {
        try {
            return JSON.readValue(json, type);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
