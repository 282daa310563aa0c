package io.oceanid.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.net.HostAndPort;
import io.oceanid.fe.config.ConfigFile;
import io.oceanid.fe.web.Status;
import io.oceanid.fe.web.StatusText;
import io.oceanid.types.Failure;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description = "Shows the jobs of a server, as its status page does.",
        exitCodeListHeading = "Exit codes:%n",
        exitCodeList = {
            "0:The status was shown.",
            "1:The server did not answer, refused the login or has no such job.",
            "3:With --exit-code: a job or a table needs a person."
        })
final class StatusCommand implements Callable<Integer> {
    private static final int NEEDS_PERSON = 3;
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration PERIOD = Duration.ofSeconds(2);
    private static final String CLEAR_SCREEN = "\033[H\033[2J";

    @Parameters(paramLabel = "JOB", arity = "0..1", description = "Show only this job, with its tables and history.")
    private @Nullable String job;

    @Option(names = "--watch", description = "Show it anew every two seconds, until Ctrl-C.")
    private boolean watch;

    @Option(names = "--exit-code", description = "Exit with 3 if something needs a person. That also ends --watch.")
    private boolean exitCode;

    @Option(
            names = "--http-port",
            paramLabel = "PORT",
            description = "The server's HTTP port (default: ${DEFAULT-VALUE}).")
    private int port = ConfigFile.DEFAULT_HTTP_PORT;

    @Mixin
    private LoginOptions login = new LoginOptions();

    @Override
    public Integer call() throws InterruptedException {
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT);
        HttpRequest request;
        try {
            Optional<SSLContext> tls = login.tls();
            tls.ifPresent(builder::sslContext);
            request = request(tls.isPresent() ? "https" : "http");
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw Failure.needsPerson("Cannot use --host, --http-port or --ca-file: " + e);
        }
        HttpClient client = builder.build();
        Status status = fetch(client, request);
        String screen = StatusText.render(status);
        while (watch && exitCodeFor(status) == 0 && !System.out.checkError()) {
            System.out.print(Ansi.AUTO.enabled() ? CLEAR_SCREEN + screen : screen + "\n");
            TimeUnit.MILLISECONDS.sleep(PERIOD.toMillis());
            try {
                status = fetch(client, request);
                screen = StatusText.render(status);
            } catch (Failure failure) {
                // Keep watching through a server restart, but not after a refused password: repeating it could lock the
                // account.
                if (!failure.retryable()) {
                    throw failure;
                }
                screen = failure.getMessage() + "\n";
            }
        }
        System.out.print(screen);
        return exitCodeFor(status);
    }

    private int exitCodeFor(Status status) {
        return exitCode && status.anyJobNeedsPerson() ? NEEDS_PERSON : 0;
    }

    private HttpRequest request(String scheme) {
        String query = job == null ? "" : "?job=" + URLEncoder.encode(job, UTF_8);
        byte[] credentials = (login.user + ":" + login.password()).getBytes(UTF_8);
        return HttpRequest.newBuilder(
                        URI.create(scheme + "://" + HostAndPort.fromParts(login.host, port) + "/status.json" + query))
                .header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials))
                .timeout(TIMEOUT)
                .build();
    }

    private Status fetch(HttpClient client, HttpRequest request) throws InterruptedException {
        try {
            HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString(UTF_8));
            int code = response.statusCode();
            if (code == HttpURLConnection.HTTP_OK) {
                Status status = new ObjectMapper()
                        .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                        .readValue(response.body(), Status.class);
                return job == null ? status : status.only(job);
            }
            throw new Failure(
                    code == HttpURLConnection.HTTP_UNAVAILABLE ? Failure.Kind.TRANSIENT : Failure.Kind.NEEDS_PERSON,
                    response.body().strip()
                            + (code == HttpURLConnection.HTTP_UNAUTHORIZED
                                    ? "\nGive --user, and --password or OCEANID_PASSWORD."
                                    : ""),
                    null);
        } catch (IOException e) {
            throw new Failure(
                    Failure.Kind.TRANSIENT,
                    "No status from " + request.uri().resolve("/") + " (" + e
                            + "). Check that the server runs, and --host, --http-port and --ca-file.",
                    e);
        }
    }
}
