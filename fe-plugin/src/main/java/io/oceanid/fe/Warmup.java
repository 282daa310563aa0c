package io.oceanid.fe;

import com.google.common.reflect.Reflection;
import com.mysql.cj.CharsetMapping;
import com.mysql.cj.conf.PropertyDefinitions;
import io.oceanid.cdc.format.Format;
import io.oceanid.crypto.Sealer;
import io.oceanid.fe.sql.SqlText;
import io.oceanid.fe.sql.StatementParser;
import java.lang.management.ManagementFactory;

/**
 * Makes the first use of libraries that are slow to start, on another core, while the main thread opens the server.
 * Nothing waits for it. It must not log or load a class that does, since SLF4J complains of a logger that is used
 * while another thread sets logging up.
 */
public final class Warmup {
    private Warmup() {}

    public static void start() {
        var thread = new Thread(Warmup::run, "warmup");
        thread.setDaemon(true);
        thread.start();
    }

    private static void run() {
        Format.prepare();
        new Sealer(Sealer.newSecret()).seal(new byte[0]);
        ManagementFactory.getMemoryPoolMXBeans();
        StatementParser.parse(SqlText.split("CREATE JOB j ON STREAMING FROM OCEANBASE ('k' = 'v') TO DATABASE d")
                .get(0));
        Reflection.initialize(PropertyDefinitions.class, CharsetMapping.class);
    }
}
