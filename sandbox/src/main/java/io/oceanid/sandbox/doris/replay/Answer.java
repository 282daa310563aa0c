package io.oceanid.sandbox.doris.replay;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What Doris, or the stand-in, said to one request. */
sealed interface Answer {
    boolean failed();

    /**
     * A statement succeeded.
     *
     * @param rows null where only a real backend could have given them
     * @param info the text of the OK packet
     */
    record Table(List<String> columns, @Nullable List<List<@Nullable String>> rows, String info) implements Answer {
        @Override
        public boolean failed() {
            return false;
        }

        /** The values in a column, or none if there is no such column. */
        List<String> column(String name) {
            int at = columns.indexOf(name);
            return at < 0 || rows == null
                    ? List.of()
                    : rows.stream().map(row -> String.valueOf(row.get(at))).toList();
        }
    }

    /** A statement or a login was refused. */
    record Refusal(int code, String message) implements Answer {
        @Override
        public boolean failed() {
            return true;
        }
    }

    /** @param body the JSON that came back, or a missing node */
    record Http(int status, JsonNode body) implements Answer {
        private static final Set<String> GOOD = Set.of("Success", "Publish Timeout", "OK");

        /** Doris reports most failures with HTTP 200, and in one of three members. */
        @Override
        public boolean failed() {
            JsonNode outcome = body.has("Status") ? body.path("Status") : body.path("status");
            return status >= 400
                    || body.path("code").asInt() != 0
                    || (outcome.isTextual() && !GOOD.contains(outcome.asText()));
        }

        static Http of(int status, String text) {
            try {
                return new Http(status, Recording.JSON.readTree(text));
            } catch (JsonProcessingException e) {
                return new Http(status, MissingNode.getInstance());
            }
        }
    }
}
