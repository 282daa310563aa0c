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
import io.oceanid.doris.DorisSettings.Tls;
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
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TlsTest {
    private static final String STORE_PASSWORD = "changeit";

    @TempDir
    static Path dir;

    private static SSLContext serving;
    private static TestCluster cluster;
    private static String root;

    @BeforeAll
    static void start() throws Exception {
        root = certificate("right");
        serving = DorisOptions.serving(dir.resolve("right"), STORE_PASSWORD);
        cluster = new TestCluster(
                dir,
                DorisVersion.V4,
                DorisOptions.defaults().withSqlTls(serving).withHttpTls(serving));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static Doris client(TestCluster of, Tls tls) {
        return new Doris(of.settings(of.standIn.password(), tls, root));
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

    /** Loads through a frontend that names its backend with this scheme, and with a password that no URI allows. */
    private static void loadRedirectedTo(String scheme, int port, boolean backendTls, String table) throws IOException {
        HttpsServer frontend = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        frontend.setHttpsConfigurator(new HttpsConfigurator(serving));
        frontend.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            exchange.getResponseHeaders()
                    .add(
                            "Location",
                            scheme + "://root:se cr/api/@t?@127.0.0.1:" + port + exchange.getRequestURI() + "?");
            exchange.sendResponseHeaders(307, -1);
            exchange.close();
        });
        frontend.start();
        List<DorisSettings.Frontend> address = List.of(new DorisSettings.Frontend(
                "127.0.0.1", cluster.standIn.queryPort(), frontend.getAddress().getPort()));
        try (Doris doris = new Doris(new DorisSettings(
                address, cluster.standIn.user(), cluster.standIn.password(), new Tls(true, true, backendTls), root))) {
            doris.loader("db").load(oneRow(table));
        } finally {
            frontend.stop(0);
        }
    }

    @ParameterizedTest
    @EnumSource
    void loadsWithTlsForSqlAloneAndNamesEachSwitchThatDorisLacks(DorisVersion version, @TempDir Path own)
            throws Exception {
        try (TestCluster sqlOnly =
                        new TestCluster(own, version, DorisOptions.defaults().withSqlTls(serving));
                Doris fitting = client(sqlOnly, new Tls(true, false, false));
                Doris http = client(sqlOnly, new Tls(true, true, false));
                Doris backends = client(sqlOnly, new Tls(true, false, true))) {
            fitting.database("db").tables().create(TestCluster.definition("t", List.of(ID)));
            fitting.loader("db").load(oneRow("t"));

            // A plain port answers a handshake or hangs up on it, depending on the handshake's random bytes.
            assertThatThrownBy(() -> http.loader("db").load(oneRow("t"))).hasMessageContaining("doris.http_tls");
            assertThatThrownBy(() -> backends.loader("db").load(oneRow("t"))).hasMessageContaining("doris.backend_tls");
            assertThat(sqlOnly.standIn.loads("db", "t")).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void loadsThroughAnHttpsFrontendThatHasNoTlsForSql(DorisVersion version, @TempDir Path own) throws Exception {
        try (TestCluster httpOnly =
                        new TestCluster(own, version, DorisOptions.defaults().withHttpTls(serving));
                Doris fitting = client(httpOnly, new Tls(false, true, false));
                Doris sql = client(httpOnly, new Tls(true, true, false))) {
            fitting.database("db").tables().create(TestCluster.definition("t", List.of(ID)));
            fitting.loader("db").load(oneRow("t"));

            assertThat(httpOnly.standIn.loads("db", "t")).isEqualTo(1);
            assertFails(() -> sql.database("db").exists(), NEEDS_PERSON, "enable_ssl", "doris.tls");
        }
    }

    @Test
    void namesTheSwitchThatAnHttpsPortNeeds() {
        try (Doris doris = new Doris(
                cluster.settings(cluster.standIn.password(), new Tls(true, false, false), root), TestCluster.BRIEF)) {
            assertThatThrownBy(() -> doris.loader("db").load(oneRow("t"))).hasMessageContaining("doris.http_tls");
        }
    }

    @Test
    void refusesACertificateOfAnotherAuthority() throws Exception {
        try (Doris doris = new Doris(
                cluster.settings(cluster.standIn.password(), new Tls(true, true, false), certificate("wrong")))) {
            assertFails(() -> doris.database("db").exists(), NEEDS_PERSON, "root certificate");
            assertFails(() -> doris.loader("db").load(oneRow("secure")), NEEDS_PERSON, "root certificate");
        }
    }

    @Test
    void refusesARootCertificateThatIsNotPem() {
        assertFails(() -> new Doris(cluster.settings("", new Tls(true, false, false), "hello")), NEEDS_PERSON, "PEM");
    }

    @Test
    void reachesAPlainBackendThatTheFrontendNamesWithHttps() throws IOException {
        String table = cluster.create(List.of(ID));

        loadRedirectedTo("https", cluster.standIn.backendPort(), false, table);

        assertThat(cluster.standIn.loads("db", table)).isEqualTo(1);
    }

    /** Copies on a thread of its own, which ends when a socket is closed. */
    private static void untilHangUp(Callable<Long> copy) {
        new Thread(new FutureTask<>(copy)).start();
    }

    @Test
    void reachesABackendBehindATlsProxy() throws IOException {
        String table = cluster.create(List.of(ID));
        try (ServerSocket proxy =
                serving.getServerSocketFactory().createServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            untilHangUp(() -> {
                try (Socket client = proxy.accept();
                        Socket backend = new Socket(cluster.standIn.host(), cluster.standIn.backendPort())) {
                    untilHangUp(() -> backend.getInputStream().transferTo(client.getOutputStream()));
                    return client.getInputStream().transferTo(backend.getOutputStream());
                }
            });

            loadRedirectedTo("http", proxy.getLocalPort(), true, table);
        }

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

            assertThatThrownBy(() -> loadRedirectedTo("http", backend.getLocalPort(), true, "t"))
                    .hasMessageContaining("does not speak TLS")
                    .satisfies(error ->
                            assertThat(Throwables.getStackTraceAsString(error)).doesNotContain("se cr"));
            assertThat(received.get(20, TimeUnit.SECONDS)).doesNotContain("PUT");
        }
    }
}
