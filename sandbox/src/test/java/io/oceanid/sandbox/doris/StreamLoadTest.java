package io.oceanid.sandbox.doris;

import static io.oceanid.sandbox.doris.DorisVersion.V2_1;
import static io.oceanid.sandbox.doris.DorisVersion.V4;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamLoadTest {
    private static final String STRICT = "strict_mode: true";
    private static final String SIGN = "hidden_columns: __DORIS_DELETE_SIGN__";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            # type       | JSON value                | strict | on 2.1                 | on 4.x
            VARCHAR(2)   | 'abc'                     | false  | filtered               | ab
            VARCHAR(2)   | 'abc'                     | true   | filtered               | filtered
            VARCHAR(2)   | '长'                      | false  | filtered               | filtered
            INT NOT NULL DEFAULT '1' | null          | false  | filtered               | filtered
            INT          | 2147483648                | false  | NULL                   | NULL
            INT          | ''                        | true   | filtered               | filtered
            LARGEINT     | 18446744073709551615      | true   | 18446744073709551615   | 18446744073709551615
            DECIMAL(3,1) | -100                      | true   | -99.9                  | filtered
            DECIMAL(3,1) | 1.25                      | true   | 1.3                    | 1.3
            DECIMAL(9,9) | 0                         | true   | 0.000000000            | 0.000000000
            DOUBLE       | 'NaN'                     | true   | filtered               | NaN
            DATE         | '0000-00-00'              | true   | filtered               | filtered
            DATE         | '0000-02-29'              | false  | NULL                   | NULL
            DATE         | '2023-02-30'              | true   | filtered               | filtered
            DATETIME     | '2020-12-31 23:59:59.5'   | true   | 2021-01-01 00:00:00    | 2021-01-01 00:00:00
            DATETIME     | '2020-01-01T00:00:00Z'    | true   | 2020-01-01 08:00:00    | 2020-01-01 08:00:00
            JSON         | '{oops'                   | true   | filtered               | filtered
            STRING       | [1, {'a': 2}]             | true   | [1, {"a": 2}]          | [1, {"a": 2}]
            STRING       | true                      | true   | 1                      | 1
            STRING       | 1.50                      | true   | 1.50                   | 1.50
            STRING       | '\\ud800'                 | true   | filtered               | filtered
            """)
    void castsAsEachVersionDoes(String type, String value, boolean strict, String on21, String on4) throws Exception {
        for (DorisVersion version : DorisVersion.values()) {
            Client client = Client.of(version).table("k INT, v " + type);
            JsonNode result = client.load("{'k':1,'v':" + value + "}", "strict_mode: " + strict);
            String found = result.get("NumberFilteredRows").asInt() == 1
                    ? "filtered"
                    : client.sql("SELECT v FROM t").get(0);
            assertThat(found).as("%s", version).isEqualTo(version.choose(on21, on4));
        }
    }

    @Test
    void theFrontendRedirectsOnlyWithExpectAndTheRightPassword() throws Exception {
        Client client = Client.of(V4).table("k INT");
        String put = "PUT /api/" + client.database + "/t/_stream_load";
        int port = client.doris.httpPort();
        assertThat(client.http(port, put, new byte[1], List.of()))
                .startsWith("HTTP/1.1 200")
                .contains("There is no 100-continue header");
        assertThat(client.http(port, put, new byte[1], List.of(Client.basic("root", "no"))))
                .startsWith("HTTP/1.1 200")
                .contains("Unauthorized");
        assertThat(client.http(port, put, new byte[1], List.of("Expect: 100-continue")))
                .startsWith("HTTP/1.1 307")
                .contains("http://root:" + client.doris.password() + "@127.0.0.1:" + client.doris.backendPort()
                        + put.substring(4) + "?\r\n");
        assertThat(client.http(port, "GET /api/" + client.database + "/t/_schema", new byte[0], List.of()))
                .contains("UNIQUE_KEYS", "is_key");
    }

    @ParameterizedTest
    @CsvSource({"t, 7000, 307", "t, 8200, 431", "a%2Fb, 1, 400", "a%25, 1, 400", "a%5cb, 1, 400", "a%20b, 1, 307"})
    void theFrontendOf4RefusesLongHeadersAndAmbiguousPaths(String table, int headerBytes, int on4) throws Exception {
        for (DorisVersion version : DorisVersion.values()) {
            Client client = Client.of(version);
            assertThat(client.http(
                            client.doris.httpPort(),
                            "PUT /api/" + client.database + "/" + table + "/_stream_load",
                            new byte[1],
                            List.of("Expect: 100-continue", "columns: " + "c".repeat(headerBytes))))
                    .startsWith("HTTP/1.1 " + version.choose(307, on4));
        }
    }

    @Test
    void version4LoadsNullForADottedNameInTheColumnsHeader() throws Exception {
        for (DorisVersion version : DorisVersion.values()) {
            Client client = Client.of(version).table("k INT, `x.y` INT");
            client.load("{'k':1,'x.y':5}", STRICT, "columns: `k`,`x.y`");
            client.load("{'k':2,'x.y':6}", STRICT, SIGN);
            assertThat(client.rows()).containsExactly(version.choose("1|5", "1|NULL"), "2|6");
        }
    }

    @Test
    void oneFilteredRowFailsTheLoadAndFreesItsLabel() throws Exception {
        Client client = Client.of(V2_1).table("k INT");
        JsonNode failed = client.load("{'k':1}\n{'k':'x'}\n{broken\n{'other':1}", STRICT, "label: a");
        assertThat(failed.get("Message").asText()).isEqualTo("[DATA_QUALITY_ERROR]too many filtered rows");
        assertThat(failed.get("NumberFilteredRows").asInt()).isEqualTo(3);
        URI log = URI.create(failed.get("ErrorURL").asText());
        assertThat(client.http(log.getPort(), "GET " + log.getPath() + "?" + log.getQuery(), new byte[0], List.of()))
                .contains(
                        "Reason: column(k) value is incorrect while strict mode is true", "src line [{\"k\":\"x\"}]; ");
        assertThat(client.rows()).isEmpty();
        assertThat(client.state("a")).isEqualTo("ABORTED");

        client.load("{'k':1}\n{'k':'x'}", STRICT, "label: a", "max_filter_ratio: 0.5");
        assertThat(client.load("{'k':2}", "label: a").get("ExistingJobStatus").asText())
                .isEqualTo("FINISHED");
        assertThat(client.rows()).containsExactly("1");
        assertThat(client.doris.loads(client.database, "t")).isEqualTo(1);
    }

    @Test
    void keysAreCaseSensitiveAndAMissingOneTakesTheDefault() throws Exception {
        Client client = Client.of(V4).table("k INT, v INT DEFAULT '7', `客` INT");
        client.load("{'k':1,'V':1,'客':1,'客':2}\n{'k':2,'v':null}\n");
        client.load("{'K':3,'gone':1,'v':1,'客':3}", "columns: `K`,`gone`,`客`");
        assertThat(client.rows()).containsExactly("1|7|1", "2|NULL|NULL", "3|7|3");
    }

    @Test
    void theDeleteSignCountsOnlyWhereItIsNamedAndDeletesAreCheckedToo() throws Exception {
        Client client = Client.of(V4).table("k INT, v INT NOT NULL");
        String delete = "{'k':1,'v':0,'__DORIS_DELETE_SIGN__':1}";
        client.load(delete, SIGN, "columns: k,v");
        assertThat(client.rows()).containsExactly("1|0");
        assertThat(client.load("{'k':1,'__DORIS_DELETE_SIGN__':1}", SIGN)
                        .get("Status")
                        .asText())
                .isEqualTo("Fail");
        client.load(delete, SIGN);
        assertThat(client.rows()).isEmpty();
        client.load("{'k':1,'v':1}\n{'k':2,'v':1}");
        client.load("{'k':1,'v':9}\n{'k':2,'v':2}", "merge_type: MERGE", "delete: v=9");
        assertThat(client.rows()).containsExactly("2|2");
    }

    @Test
    void theLastRowOfAKeyDoesNotWinWithinALoad() throws Exception {
        Client client = Client.of(V4).table("k INT, v INT");
        client.load("{'k':1,'v':1}\n{'k':1,'v':2}");
        assertThat(client.rows()).containsExactly("1|1");
    }

    @Test
    void aPartialLoadKeepsTheOtherColumns() throws Exception {
        Client client = Client.of(V4).table("k INT, v INT, w INT NOT NULL");
        client.load("{'k':1,'v':1,'w':1}");
        client.load("{'k':1,'v':2}", "columns: k,v", "partial_columns: true");
        assertThat(client.load("{'k':2,'v':2}", "columns: k,v", "partial_columns: true")
                        .toString())
                .contains("should have default value");
        assertThat(client.rows()).containsExactly("1|2|1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            label: a.b                 | Label format error
            format: yaml               | unknown data format
            compress_type: gz          | unknown data format
            format: csv                | does not model
            columns: k, v = k + 1      | does not model
            columns: k                 | has no default value
            Transfer-Encoding: chunked | do not set both
            """)
    void badHeadersFailTheLoad(String header, String message) throws Exception {
        assertThat(Client.of(V2_1)
                        .table("k INT, v INT NOT NULL")
                        .load("", header)
                        .get("Message")
                        .asText())
                .contains(message);
    }

    @Test
    void version4TakesGzippedJson() throws Exception {
        Client client = Client.of(V4).table("k INT");
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(body)) {
            gzip.write("[{\"k\":1},\n{\"k\":2}]".getBytes(UTF_8));
        }
        client.http(
                client.doris.backendPort(),
                "PUT /api/" + client.database + "/t/_stream_load",
                body.toByteArray(),
                List.of("format: json", "compress_type: gz", "strip_outer_array: true"));
        assertThat(client.rows()).containsExactly("1", "2");
    }

    @Test
    void aTwoPhaseLoadShowsOnlyOnceCommitted() throws Exception {
        Client client = Client.of(V2_1).table("k INT");
        client.load("{'k':1}", "label: a", "two_phase_commit: true");
        assertThat(client.state("a")).isEqualTo("PRECOMMITTED");
        assertThat(client.rows()).isEmpty();
        client.http(
                client.doris.backendPort(),
                "PUT /api/" + client.database + "/_stream_load_2pc",
                new byte[0],
                List.of("label: a", "txn_operation: commit"));
        assertThat(client.rows()).containsExactly("1");
    }

    @Test
    void aStringOverTheLimitIsFiltered() throws Exception {
        Client client = Client.of(V2_1).table("k INT, v STRING");
        String longest = "x".repeat(1 << 20);
        client.load(
                "{'k':1,'v':'" + longest + "'}\n{'k':2,'v':'" + longest + "x'}\n{'k':3,'v':''}", "max_filter_ratio: 1");
        client.doris.faults().stringLimit(2 << 20);
        client.load("{'k':4,'v':'" + longest + "x'}");
        assertThat(client.sql("SELECT k FROM t ORDER BY k")).containsExactly("1", "3", "4");
    }
}
