package io.oceanid.sandbox.doris;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * What can be chosen only when a cluster starts. The backend has no TLS in any version of Doris.
 *
 * @param lowerCaseTableNames 0 keeps and compares case, 1 stores names in lower case, 2 keeps case and ignores it
 * @param sqlTls Doris's enable_ssl: when given, a frontend's SQL port offers TLS
 * @param httpTls Doris's enable_https: when given, a frontend's HTTP port speaks only HTTPS
 */
public record DorisOptions(
        int lowerCaseTableNames,
        @Nullable SSLContext sqlTls,
        @Nullable SSLContext httpTls) {
    public static DorisOptions defaults() {
        return new DorisOptions(0, null, null);
    }

    public DorisOptions withLowerCaseTableNames(int value) {
        return new DorisOptions(value, sqlTls, httpTls);
    }

    public DorisOptions withSqlTls(SSLContext context) {
        return new DorisOptions(lowerCaseTableNames, context, httpTls);
    }

    public DorisOptions withHttpTls(SSLContext context) {
        return new DorisOptions(lowerCaseTableNames, sqlTls, context);
    }

    /** Turns on both of a frontend's switches, with the certificate in a key store. */
    public DorisOptions withTls(Path keyStore, String password) throws IOException, GeneralSecurityException {
        SSLContext context = serving(keyStore, password);
        return withSqlTls(context).withHttpTls(context);
    }

    /** Serves the certificate in a PKCS12 or JKS key store. */
    public static SSLContext serving(Path keyStore, String password) throws IOException, GeneralSecurityException {
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(keyStore.toFile(), password.toCharArray()), password.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }
}
