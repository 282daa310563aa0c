package io.oceanid.doris;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.net.HostAndPort;
import com.google.common.net.UrlEscapers;
import io.oceanid.doris.DorisSettings.Frontend;
import io.oceanid.types.Failure;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.net.ssl.SSLException;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.routing.DefaultRoutePlanner;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.apache.hc.core5.http.config.CharCodingConfig;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.HttpRequestExecutor;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.ssl.SSLContexts;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** Sends one HTTP request to a frontend, and follows its redirect to a backend. */
final class HttpTransport implements AutoCloseable {
    private static final int MAX_CONNECTIONS = 1024;
    private static final int MAX_REDIRECTS = 3;
    private static final int MAX_ANSWER_BYTES = 1 << 20;

    /** @param server the scheme, host and port that answered */
    record Answer(String server, int status, String text) {}

    /** Not a record, because the location contains the password, which a generated toString would print. */
    private static final class Hop {
        private final Answer answer;
        private final @Nullable String location;

        Hop(Answer answer, @Nullable String location) {
            this.answer = answer;
            this.location = location;
        }
    }

    private final List<Frontend> frontends;
    private final DorisSettings.Tls tls;
    private final String authorization;
    private final BlockingCalls calls;
    private final CloseableHttpClient client;
    private final AtomicInteger preferred = new AtomicInteger();

    HttpTransport(DorisSettings settings, @Nullable KeyStore trusted, BlockingCalls calls) {
        this.frontends = settings.frontends();
        this.tls = settings.tls();
        this.calls = calls;
        this.authorization = "Basic "
                + Base64.getEncoder().encodeToString((settings.user() + ":" + settings.password()).getBytes(UTF_8));
        PoolingHttpClientConnectionManagerBuilder connections = PoolingHttpClientConnectionManagerBuilder.create()
                .setMaxConnTotal(MAX_CONNECTIONS)
                .setMaxConnPerRoute(MAX_CONNECTIONS)
                // Doris takes column names as raw UTF-8, which the default coding would turn into question marks.
                .setConnectionFactory(ManagedHttpClientConnectionFactory.builder()
                        .charCodingConfig(
                                CharCodingConfig.custom().setCharset(UTF_8).build())
                        .build())
                .setDefaultConnectionConfig(ConnectionConfig.custom()
                        .setConnectTimeout(Timeout.ofSeconds(5))
                        .setSocketTimeout(Timeout.ofHours(1))
                        .setValidateAfterInactivity(TimeValue.ofSeconds(2))
                        .build());
        if (trusted == null) {
            // Reading the JVM's trust store is slow, and most clusters have no TLS.
            Supplier<DefaultClientTlsStrategy> standard = Suppliers.memoize(DefaultClientTlsStrategy::createDefault);
            connections.setTlsSocketStrategy((socket, host, port, attachment, context) ->
                    standard.get().upgrade(socket, host, port, attachment, context));
        } else {
            try {
                connections.setTlsSocketStrategy(new DefaultClientTlsStrategy(
                        SSLContexts.custom().loadTrustMaterial(trusted, null).build()));
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }
        // A backend asks for the body (100 Continue) once it has begun the load. A body sent without waiting could sit
        // in a frozen backend's buffer and commit at any later time. So this wait is longer than the timeout after
        // which we give up a request.
        Http1Config http1 = Http1Config.custom()
                .setWaitForContinueTimeout(Timeout.ofDays(1))
                .build();
        client = HttpClients.custom()
                .setConnectionManager(connections.build())
                .setRequestExecutor(new HttpRequestExecutor(http1, null, null))
                .setRoutePlanner(new DefaultRoutePlanner(null))
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setAuthenticationEnabled(false)
                        .setProtocolUpgradeEnabled(false)
                        .build())
                .evictIdleConnections(TimeValue.ofSeconds(30))
                .disableRedirectHandling()
                .disableAutomaticRetries()
                .disableContentCompression()
                .disableCookieManagement()
                .disableConnectionState()
                .build();
    }

    static String path(String... segments) {
        return Arrays.stream(segments)
                .map(segment ->
                        UrlEscapers.urlFormParameterEscaper().escape(segment).replace("+", "%20"))
                .collect(Collectors.joining("/", "/api/", ""));
    }

    /** The frontend to send requests to. It stays the same until it is passed to {@link #avoid}. */
    String frontend() {
        return server(preferred.get());
    }

    void avoid(String frontend) {
        preferred.updateAndGet(index -> server(index).equals(frontend) ? (index + 1) % frontends.size() : index);
    }

    private String server(int index) {
        Frontend frontend = frontends.get(index);
        return (tls.http() ? "https://" : "http://") + HostAndPort.fromParts(frontend.host(), frontend.httpPort());
    }

    Answer get(String server, String target, Duration silence) throws IOException {
        return follow("GET", server, target, Map.of(), new LoadBody(List.of()), silence);
    }

    Answer put(String server, String target, Map<String, String> headers, LoadBody body, Duration silence)
            throws IOException {
        return follow("PUT", server, target, headers, body, silence);
    }

    private Answer follow(
            String method, String first, String target, Map<String, String> headers, LoadBody body, Duration silence)
            throws IOException {
        String server = first;
        String query = "";
        for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
            HttpUriRequestBase request = new HttpUriRequestBase(method, URI.create(server + target + query));
            request.setHeader(HttpHeaders.AUTHORIZATION, authorization);
            headers.forEach(request::setHeader);
            if (method.equals("PUT")) {
                request.setHeader(HttpHeaders.EXPECT, "100-continue");
                request.setEntity(body);
            }
            Hop hop = send(server, request, () -> body.sinceProgress().compareTo(silence) > 0);
            if (hop.location == null) {
                return hop.answer;
            }
            body.redirected();
            URI next = withoutCredentials(server, hop.location);
            // A frontend redirects with http, or with the request's scheme, whatever the backend really speaks. So the
            // scheme of a Location is meaningful only when it leads from a plain port to the HTTPS one.
            boolean toHttpsPort = server.startsWith("http:") && next.getScheme().equals("https");
            server = (tls.backends() || toHttpsPort ? "https://" : "http://") + next.getRawAuthority();
            query = target.contains("?") || Strings.isNullOrEmpty(next.getRawQuery()) ? "" : "?" + next.getRawQuery();
        }
        throw new IOException(first + " redirects in a circle");
    }

    /** Removes the credentials by hand, because a URI parser's error message about an odd password would quote it. */
    private static URI withoutCredentials(String server, String location) throws IOException {
        int path = location.lastIndexOf("/api/", location.lastIndexOf('/'));
        int authority = location.indexOf("://") + 3;
        if (path > authority && location.matches("(?s)https?://.*")) {
            int host = Math.max(authority, location.lastIndexOf('@', path) + 1);
            int slash = location.indexOf('/', host);
            int query = location.indexOf('?', path);
            String clean = location.substring(0, authority) + location.substring(host, slash) + "/"
                    + (query < 0 ? "" : location.substring(query));
            if (clean.matches("https?://[\\w.:\\[\\]-]+/(\\?[\\w.:=&%-]*)?")) {
                return URI.create(clean);
            }
        }
        throw new IOException(server + " redirects to an address that is not a Doris backend's");
    }

    private Hop send(String server, HttpUriRequestBase request, BooleanSupplier stalled) throws IOException {
        try {
            return calls.run(
                    () -> client.execute(request, response -> read(server, response)), stalled, request::cancel);
        } catch (ExecutionException e) {
            Throwable cause = requireNonNull(e.getCause());
            String said = server + ": " + cause.getMessage();
            if (Trust.refusedCertificate(cause)) {
                throw new Failure(Failure.Kind.NEEDS_PERSON, "Refused " + said + ". " + Trust.REMEDY, cause);
            }
            if (cause instanceof SSLException && said.contains("unrecognized SSL message")) {
                throw new Failure(Failure.Kind.NEEDS_PERSON, speaksNoTls(server), cause);
            }
            // A port closes the connection on a protocol that it does not speak, but so does a server that is
            // restarting. So the message only hints at TLS.
            String key = isFrontend(server) ? "doris.http_tls" : "doris.backend_tls";
            if (cause instanceof SSLException) {
                said += " (if that port has no TLS, set " + key + " to false in the server's config)";
            } else if (cause instanceof NoHttpResponseException && server.startsWith("http:")) {
                said += " (if that port speaks TLS, set " + key + " to true in the server's config)";
            }
            throw new IOException(said, cause);
        }
    }

    private boolean isFrontend(String server) {
        return IntStream.range(0, frontends.size()).mapToObj(this::server).anyMatch(server::equals);
    }

    private String speaksNoTls(String server) {
        return isFrontend(server)
                ? "Doris's frontend " + server + " does not speak TLS, so nothing was sent. In the server's config, set"
                        + " http_port to the frontend's https_port, which enable_https opens, or set doris.http_tls to"
                        + " false."
                : "Doris's backend " + server + " does not speak TLS, so nothing was sent. Backends have no TLS of"
                        + " their own: put a TLS proxy at that address, or set doris.backend_tls to false in the"
                        + " server's config.";
    }

    private static Hop read(String server, ClassicHttpResponse response) throws IOException {
        Header location = response.getFirstHeader(HttpHeaders.LOCATION);
        boolean redirect = response.getCode() / 100 == 3;
        HttpEntity entity = response.getEntity();
        String text =
                entity == null || redirect ? "" : new String(entity.getContent().readNBytes(MAX_ANSWER_BYTES), UTF_8);
        return new Hop(
                new Answer(server, response.getCode(), text),
                redirect && location != null ? location.getValue() : null);
    }

    @Override
    public void close() {
        client.close(CloseMode.IMMEDIATE);
    }
}
