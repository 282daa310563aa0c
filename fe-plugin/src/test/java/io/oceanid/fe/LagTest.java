package io.oceanid.fe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.oceanid.sandbox.doris.DorisStandIn;
import io.oceanid.sandbox.doris.DorisVersion;
import io.oceanid.sandbox.source.FaultProxy;
import io.oceanid.sandbox.source.SharedSources;
import io.oceanid.sandbox.source.SourceFlavour;
import io.oceanid.sandbox.source.SourceServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LagTest {
    private final HttpClient http = HttpClient.newHttpClient();

    private JsonNode job(Rig rig) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + rig.server().httpPort() + "/status.json"))
                .header(
                        "Authorization",
                        "Basic " + Base64.getEncoder().encodeToString("keeper:keeper-secret".getBytes(UTF_8)))
                .build();
        return new ObjectMapper()
                .readTree(
                        http.send(request, HttpResponse.BodyHandlers.ofString()).body())
                .at("/jobs/0");
    }

    @Test
    void anIdleOceanBaseIsUnconfirmedAndASilentOneLags(@TempDir Path folder) throws Exception {
        SourceServer source = SharedSources.get(SourceFlavour.OCEANBASE);
        try (FaultProxy proxy = FaultProxy.to(source.port());
                Rig rig =
                        new Rig(folder, DorisStandIn.start(folder.resolve("doris"), DorisVersion.V4), source, "", "")) {
            rig.sql(rig.createJob("j", "")
                    .replace(":" + source.port(), ":" + proxy.port())
                    .replace("FROM MYSQL", "FROM OCEANBASE"));
            Rig.eventually(() -> assertThat(job(rig).path("lag")).hasToString("{\"seconds\":0,\"confirmed\":false}"));

            proxy.stall();
            Rig.eventually(
                    () -> assertThat(job(rig).at("/lag/seconds").asLong()).isGreaterThan(4));

            proxy.resume();
            Rig.eventually(() -> assertThat(job(rig).at("/lag/seconds")).hasToString("0"));
        }
    }
}
