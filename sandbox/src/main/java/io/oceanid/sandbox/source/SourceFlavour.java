package io.oceanid.sandbox.source;

import io.oceanid.sandbox.SandboxException;
import java.util.Arrays;
import java.util.Optional;

/** The kinds of source the sandbox can run. */
public enum SourceFlavour {
    /** OceanBase's engine, behind a stand-in for OBProxy and OBBinlog. */
    OCEANBASE("oceanbase"),
    MYSQL_5_7("mysql-5.7"),
    MYSQL_8_0("mysql-8.0"),
    MARIADB("mariadb");

    private final String spelling;

    SourceFlavour(String spelling) {
        this.spelling = spelling;
    }

    /** The name on the command line. */
    public String spelling() {
        return spelling;
    }

    public static SourceFlavour parse(String text) {
        return Arrays.stream(values())
                .filter(flavour -> flavour.spelling.equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "Unknown source '" + text + "'. Use one of " + Arrays.toString(values()) + "."));
    }

    /** Whether this source can run here; see {@link #obstacle}. */
    public boolean available() {
        return obstacle().isEmpty();
    }

    /**
     * Installs this source if need be, and says why it cannot run here. With CI=true that is thrown, since a skipped
     * suite would pass unnoticed there.
     */
    public Optional<String> obstacle() {
        try {
            Installer.install(this);
            return Optional.empty();
        } catch (SandboxException e) {
            if (Boolean.parseBoolean(System.getenv("CI"))) {
                throw e;
            }
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public String toString() {
        return spelling;
    }
}
