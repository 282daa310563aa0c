package io.oceanid.doris;

import static io.oceanid.doris.OnEachVersion.assertFails;
import static io.oceanid.doris.TestCluster.ID;
import static io.oceanid.types.Failure.Kind.NEEDS_PERSON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.oceanid.sandbox.doris.DorisOptions;
import io.oceanid.sandbox.doris.DorisVersion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
    private static final String STORE_PASSWORD = "changeit";

    @TempDir
    static Path dir;

    private static DorisOptions options;
    private static TestCluster cluster;
    private static String root;

    @BeforeAll
    static void start() throws Exception {
        root = certificate("right");
        options = DorisOptions.defaults().withTls(dir.resolve("right"), STORE_PASSWORD);
        cluster = new TestCluster(dir, DorisVersion.V4, options);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static String certificate(String name) throws Exception {
        Path store = dir.resolve(name);
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-alias",
                        name,
                        "-dname",
                        "CN=" + name,
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        store.toString(),
                        "-storepass",
                        STORE_PASSWORD)
                .start();
        assertThat(keytool.waitFor()).isZero();
        byte[] encoded = KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray())
                .getCertificate(name)
                .getEncoded();
        return "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(encoded)
                + "\n-----END CERTIFICATE-----\n";
    }

    private static Load oneRow(String table) {
        return TestCluster.load(table, List.of(ID), false, "{\"id\":1}");
    }

    /** Loads through a frontend that names its backend with http, and with a password that no URI allows. */
    private static void loadRedirectedTo(int port, String table) throws IOException {
        HttpsServer frontend = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        frontend.setHttpsConfigurator(new HttpsConfigurator(options.httpTls()));
        frontend.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            exchange.getResponseHeaders()
                    .add("Location", "http://root:se cr/api/@t?@127.0.0.1:" + port + exchange.getRequestURI() + "?");
            exchange.sendResponseHeaders(307, -1);
            exchange.close();
        });
        frontend.start();
        List<DorisSettings.Frontend> address = List.of(new DorisSettings.Frontend(
                "127.0.0.1", cluster.standIn.queryPort(), frontend.getAddress().getPort()));
        try (Doris doris =
                new Doris(new DorisSettings(address, cluster.standIn.user(), cluster.standIn.password(), true, root))) {
            doris.loader("db").load(oneRow(table));
        } finally {
            frontend.stop(0);
        }
    }

    @Test
    void queriesAndLoadsOverTls() {
        try (Doris doris = new Doris(cluster.settings(cluster.standIn.password(), true, root))) {
            doris.database("db").create(TestCluster.definition("secure", List.of(ID)));
            doris.loader("db").load(oneRow("secure"));
        }

        assertThat(cluster.standIn.loads("db", "secure")).isEqualTo(1);
    }

    @Test
    void refusesACertificateOfAnotherAuthority() throws Exception {
        try (Doris doris = new Doris(cluster.settings(cluster.standIn.password(), true, certificate("wrong")))) {
            assertFails(() -> doris.database("db").exists(), NEEDS_PERSON, "root certificate");
            assertFails(() -> doris.loader("db").load(oneRow("secure")), NEEDS_PERSON, "root certificate");
        }
    }

    @Test
    void refusesARootCertificateThatIsNotPem() {
        assertFails(() -> new Doris(cluster.settings("", true, "hello")), NEEDS_PERSON, "PEM");
    }

    @Test
    void keepsTlsThroughARedirectToHttp() throws IOException {
        String table = cluster.create(List.of(ID));

        loadRedirectedTo(cluster.standIn.backendPort(), table);

        assertThat(cluster.standIn.loads("db", table)).isEqualTo(1);
    }

    @Test
    void sendsNothingInTheClearToABackendWithoutTls() throws Exception {
        try (ServerSocket backend = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            CompletableFuture<String> received = CompletableFuture.supplyAsync(() -> {
                try (Socket socket = backend.accept()) {
                    socket.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(UTF_8));
                    return new String(socket.getInputStream().readNBytes(100), UTF_8);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });

            assertThatThrownBy(() -> loadRedirectedTo(backend.getLocalPort(), "t"))
                    .hasMessageContaining("does not speak TLS")
                    .satisfies(error ->
                            assertThat(Throwables.getStackTraceAsString(error)).doesNotContain("se cr"));
            assertThat(received.get(20, TimeUnit.SECONDS)).doesNotContain("PUT");
        }
    }
}
