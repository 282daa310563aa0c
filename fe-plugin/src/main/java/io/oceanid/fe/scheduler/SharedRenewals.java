package io.oceanid.fe.scheduler;

import io.oceanid.cdc.work.Workers;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/**
 * Lets the loads that start together share one renewal of the lease. Each would otherwise take a connection to the
 * store, only to queue there for the same row. A renewal counts only for the callers that came before it began.
 */
final class SharedRenewals {
    private final BooleanSupplier renewal;
    private final Lock turn = new ReentrantLock();
    private final AtomicLong begun = new AtomicLong();
    private boolean lastSucceeded;

    /** @param renewal as {@link Lease#renew} */
    SharedRenewals(BooleanSupplier renewal) {
        this.renewal = renewal;
    }

    /** As {@link Lease#renew}. */
    boolean renew() {
        long begunBefore = begun.get();
        try {
            turn.lockInterruptibly();
        } catch (InterruptedException interrupted) {
            throw Workers.stopped();
        }
        try {
            if (begun.compareAndSet(begunBefore, begunBefore + 1)) {
                lastSucceeded = false;
                lastSucceeded = renewal.getAsBoolean();
                return lastSucceeded;
            } else if (lastSucceeded) {
                return true;
            }
        } finally {
            turn.unlock();
        }
        // A failure is not shared, since its cause may be that the other caller's job was stopped.
        return renewal.getAsBoolean();
    }
}
