package io.oceanid.fe.scheduler;

import io.oceanid.fe.store.JobStore;
import io.oceanid.fe.store.Leases;
import io.oceanid.types.Failure;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** This server's right to run its jobs. A lease that is lost is never regained; the server opens a new one. */
final class Lease {
    /** A third of the shortest lease. */
    private static final long FRESH_MILLIS = 1000;

    private final String id;
    private final String server;
    private final @Nullable Leases leases;
    private final SharedRenewals proofs = new SharedRenewals(this::renew);
    private volatile boolean lost;

    /** By the wall clock, because the monotonic clock stands still while a machine is suspended. */
    private volatile long renewedMillis;

    /** When the store last showed that the lease holds. */
    private volatile long heldMillis = System.currentTimeMillis();

    private Lease(String id, String server, @Nullable Leases leases) {
        this.id = id;
        this.server = server;
        this.leases = leases;
    }

    /** For a store that is not shared, where the data folder's lock keeps other servers away. */
    static Lease permanent() {
        return new Lease(JobStore.NO_LEASE, "", null);
    }

    static Lease open(Leases leases, String server, Duration length) {
        return new Lease(leases.open(server, length), server, leases);
    }

    String id() {
        return id;
    }

    String server() {
        return server;
    }

    /** Whether a renewal has been refused. */
    boolean lost() {
        return lost;
    }

    /** Null while no other server can have the lease's jobs. */
    @Nullable
    Staleness staleness() {
        Duration silence = Duration.ofMillis(System.currentTimeMillis() - heldMillis);
        return leases == null || silence.compareTo(Staleness.SILENCE) < 0
                ? null
                : new Staleness(
                        silence,
                        "Server " + server
                                + " has not reached the job store since, so another may have taken it over.");
    }

    /** Returns false if the lease has ended, and throws if the store cannot say. */
    boolean renew() {
        if (!lost && leases != null) {
            long asked = System.currentTimeMillis();
            if (leases.renew(id)) {
                renewedMillis = asked;
                heldMillis = asked;
            } else {
                lost = true;
            }
        }
        return !lost;
    }

    /** Throws unless the lease holds now. It does not ask the store if the lease was renewed a moment ago. */
    void proveUnlessFresh(long nowMillis) {
        if (lost || Math.abs(nowMillis - renewedMillis) >= FRESH_MILLIS) {
            prove();
        }
    }

    /** After this returns, no other server can have one of the lease's jobs for the length of a lease. */
    void prove() {
        if (leases != null && !proofs.renew()) {
            throw new Failure(
                    Failure.Kind.TRANSIENT,
                    "Server " + server + " was silent for too long and has lost its lease, so its jobs have moved."
                            + " Try again.",
                    null);
        }
    }
}
