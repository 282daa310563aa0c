package io.oceanid.cdc.copy;

import io.oceanid.cdc.load.Lines;
import io.oceanid.cdc.work.Workers;
import java.util.function.IntSupplier;

/**
 * Limits the loads that one reader has in flight, by number and by bytes, over all the tables that it has read. A
 * reader that has none may always send one.
 */
public final class LoadWindow {
    /** What a reader produces in about a second, which is longer than a healthy Doris takes for one of its loads. */
    private static final long MOST_BYTES = 192 << 20;

    /**
     * Doris takes longer for a larger load, so the same rate would keep more bytes in flight. Smaller ones would make
     * more versions for Doris to compact.
     */
    private static final long PREFERRED_LOAD_BYTES = 8 << 20;

    /** A reader's first load is small, so that a new job soon shows rows, or that Doris refuses them. */
    private static final long FIRST_LOAD_BYTES = 1 << 20;

    private final IntSupplier loadsAtOnce;
    private int loads;
    private long bytes;
    private volatile long preferredBytes = FIRST_LOAD_BYTES;

    LoadWindow(IntSupplier loadsAtOnce) {
        this.loadsAtOnce = loadsAtOnce;
    }

    long preferredBytes() {
        return preferredBytes;
    }

    synchronized boolean hasRoom() {
        return loads == 0 || (bytes < MOST_BYTES && Lines.roomForAnotherLoad(bytes) && loads < loadsAtOnce.getAsInt());
    }

    synchronized void awaitRoom() {
        try {
            while (!hasRoom()) {
                wait();
            }
        } catch (InterruptedException interrupted) {
            throw Workers.stopped();
        }
    }

    synchronized void add(long loadBytes) {
        preferredBytes = PREFERRED_LOAD_BYTES;
        loads++;
        bytes += loadBytes;
    }

    synchronized void remove(long loadBytes) {
        loads--;
        bytes -= loadBytes;
        notifyAll();
    }
}
