package io.oceanid.sandbox.doris;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.CountDownLatch;

/** Keeps loads or a statement waiting, so that a test can act at a known point of their sender's work. Thread-safe. */
public final class Hold {
    private final CountDownLatch released = new CountDownLatch(1);
    private volatile boolean reached;

    Hold() {}

    /** Whether anything has been kept waiting. */
    public boolean reached() {
        return reached;
    }

    public void release() {
        released.countDown();
    }

    void await() {
        reached = true;
        Uninterruptibles.awaitUninterruptibly(released);
    }
}
