package io.oceanid.flink;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.mysql.cj.jdbc.AbandonedConnectionCleanupThread;
import io.oceanid.cdc.copy.SplitReader;
import io.oceanid.cdc.work.Workers;
import io.oceanid.doris.Doris;
import io.oceanid.flink.Messages.Verb;
import io.oceanid.source.Source;
import io.oceanid.source.SourceSettings;
import io.oceanid.types.Failure;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.jobgraph.tasks.AbstractInvokable;
import org.apache.flink.util.FlinkUserCodeClassLoader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs in a TaskManager's slot, and reads one assignment after another until the server has no more. */
public final class ReaderTask extends AbstractInvokable {
    static final String DRIVER_JAR = "driver";

    private static final Logger LOG = LoggerFactory.getLogger(ReaderTask.class);

    private final ExecutorService loads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("oceanid-load-%d")
            .setDaemon(true)
            .build());
    private final Closer opened = Closer.create();
    private volatile @Nullable Source source;
    private @Nullable SplitReader reader;

    public ReaderTask(Environment environment) {
        super(environment);
    }

    @Override
    public void invoke() throws IOException {
        ServerLink server = new ServerLink(getEnvironment());
        try (opened) {
            // In the server's own cluster the classes are the server's, and share its budget.
            if (ReaderTask.class.getClassLoader() instanceof FlinkUserCodeClassLoader) {
                getEnvironment()
                        .getUserCodeClassLoader()
                        .registerReleaseHookIfAbsent("connector-j", ReaderTask::unloadDriver);
                opened.register(
                        new HeapShare(getEnvironment()
                                .getTaskManagerInfo()
                                .getConfiguration()
                                .get(TaskManagerOptions.NUM_TASK_SLOTS))::close);
            }
            opened.register(loads::shutdownNow);
            while (true) {
                takeTurn(server);
            }
        } catch (ServerLink.Dismissed dismissed) {
            LOG.debug("The server has no more splits for this reader");
        }
    }

    private void takeTurn(ServerLink server) {
        try {
            Messages.Work work = Messages.read(server.call(Verb.READY, null), Messages.Work.class);
            try {
                reader(work)
                        .read(
                                work.assignment(),
                                new RemoteCoordinator(server, work.assignment().maxRowsPerSecond()));
                server.call(Verb.DONE, null);
            } catch (Failure failure) {
                // The server decides what to do about a failure, as for a reader in its own process. Flink retries only
                // tasks that die.
                server.call(Verb.FAILED, Messages.Problem.of(failure));
            }
        } catch (ServerLink.Refused refused) {
            LOG.debug("The server has ended this reader's turn");
        } catch (ServerLink.Dismissed | ServerLink.Broken | CancellationException harmless) {
            throw harmless;
        } catch (RuntimeException unexpected) {
            // Flink shows and logs what a task throws, and only a Failure's message is known to hold no password.
            RuntimeException shown = new IllegalStateException(
                    "Unexpected " + unexpected.getClass().getName());
            shown.setStackTrace(unexpected.getStackTrace());
            throw shown;
        }
    }

    private SplitReader reader(Messages.Work work) {
        if (reader == null) {
            SourceSettings settings = work.source();
            Source connected = Source.open(settings.with(
                    settings.jdbcUrl(),
                    settings.snapshotJdbcUrl(),
                    work.driverClass() == null ? null : driver(work.driverClass())));
            opened.register(connected::close);
            source = connected;
            Doris doris = new Doris(work.doris());
            opened.register(doris::close);
            reader = new SplitReader(connected, doris.loader(work.database()), loads::submit);
        }
        return reader;
    }

    private Driver driver(String className) {
        URI jar = Workers.await(requireNonNull(
                        getEnvironment().getDistributedCacheEntries().get(DRIVER_JAR)))
                .toUri();
        try {
            URL[] path = {Path.of(jar.getPath()).toUri().toURL()};
            return new URLClassLoader(path, ClassLoader.getPlatformClassLoader())
                    .loadClass(className)
                    .asSubclass(Driver.class)
                    .getConstructor()
                    .newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw Failure.needsPerson("A Flink TaskManager cannot load driver_class " + className + ": " + e
                    + ". Leave driver_url out to use the bundled Connector/J.");
        }
    }

    /** Connector/J's thread and registration would keep every job's classes in the TaskManager for good. */
    private static void unloadDriver() {
        AbandonedConnectionCleanupThread.uncheckedShutdown();
        for (Driver driver : Collections.list(DriverManager.getDrivers())) {
            if (ReaderTask.class.getClassLoader().equals(driver.getClass().getClassLoader())) {
                try {
                    DriverManager.deregisterDriver(driver);
                } catch (SQLException e) {
                    LOG.warn("Could not unload Connector/J: {}", e.getMessage());
                }
            }
        }
    }

    /** Flink's interrupt does not end a read from a socket. */
    @Override
    public void cancel() {
        loads.shutdownNow();
        Source open = source;
        if (open != null) {
            open.close();
        }
    }
}
