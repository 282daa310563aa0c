package io.oceanid.sandbox.doris;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Switches that make the cluster misbehave as a real one can. Thread-safe. */
public final class Faults {
    enum Switch {
        LOSE_REPLY,
        PUBLISH_TIMEOUT,
        FAIL_AFTER_COMMIT,
        FAIL,
        CANCEL_SCHEMA_CHANGE
    }

    /** A request that the backend has received and not yet acted on. */
    public static final class DelayedLoad {
        final CountDownLatch released = new CountDownLatch(1);
        final CompletableFuture<String> label = new CompletableFuture<>();
        final CompletableFuture<String> status = new CompletableFuture<>();
        final boolean hangUp;

        private DelayedLoad(boolean hangUp) {
            this.hangUp = hangUp;
        }

        /** Completes, with the load's label, once the whole body has arrived. */
        public CompletableFuture<String> received() {
            return label;
        }

        /** Lets the load go on; completes with the Status of its result. */
        public CompletableFuture<String> release() {
            released.countDown();
            return status;
        }
    }

    private final Map<Switch, Integer> remaining = new HashMap<>();
    private final Deque<DelayedLoad> toDelay = new ArrayDeque<>();
    private final List<DelayedLoad> delayed = new ArrayList<>();
    private final Map<Hold, BiPredicate<String, String>> heldLoads = new ConcurrentHashMap<>();
    private final Map<Hold, Predicate<String>> heldStatements = new ConcurrentHashMap<>();
    private final List<Pattern> refused = new CopyOnWriteArrayList<>();
    private final List<Port> ports = new CopyOnWriteArrayList<>();
    private final int defaultStringLimit;
    private int stringLimit;
    private int labelLimit = 2000;
    private final Map<String, Long> partitionBytes = new HashMap<>();
    private long segmentBytes = Long.MAX_VALUE;
    private String failure = "";
    private String table = "";
    private boolean stalled;
    private boolean schemaChangesHeld;
    private boolean publishingHeld;

    Faults(DorisVersion version) {
        defaultStringLimit = version.stringLimit;
        stringLimit = defaultStringLimit;
    }

    /** Confines the switches that act on the next loads to tables of this name. */
    public synchronized Faults onlyTable(String name) {
        table = name;
        return this;
    }

    /** The next loads commit, and their connections are cut in place of a reply. */
    public synchronized void loseReplies(int loads) {
        remaining.put(Switch.LOSE_REPLY, loads);
    }

    /** The next loads commit, answer Publish Timeout and become visible a little later. */
    public synchronized void publishTimeout(int loads) {
        remaining.put(Switch.PUBLISH_TIMEOUT, loads);
    }

    /** While held, a load that answered Publish Timeout stays COMMITTED until its table's next change. */
    public synchronized void holdPublishing(boolean held) {
        publishingHeld = held;
    }

    synchronized boolean publishingHeld() {
        return publishingHeld;
    }

    /** The next loads commit and yet answer Fail, as when the backend's commit call times out. */
    public synchronized void failAfterCommit(int loads) {
        remaining.put(Switch.FAIL_AFTER_COMMIT, loads);
    }

    /** The next loads are aborted with this message. */
    public synchronized void failLoads(int loads, String message) {
        remaining.put(Switch.FAIL, loads);
        failure = message;
    }

    /** The next loads fail with -235. */
    public void tooManyVersions(int loads) {
        failLoads(
                loads, "[E-235]failed to init rowset builder. version count: 2001, exceed limit: 2000, tablet: 10001");
    }

    /** The next loads fail with -238. */
    public void tooManySegments(int loads) {
        failLoads(loads, StreamLoad.TOO_MANY_SEGMENTS);
    }

    /** Every load of more bytes than this fails with -238, so only a smaller batch gets through. */
    public synchronized void tooManySegmentsAbove(long bytes) {
        segmentBytes = bytes;
    }

    /** The next load waits, its label still UNKNOWN and its sender still waiting, until it is released. */
    public DelayedLoad delayNextLoad() {
        return delayNextLoad(false);
    }

    /** As {@link #delayNextLoad()}; with {@code hangUp} the sender's connection is cut once the body has arrived. */
    public synchronized DelayedLoad delayNextLoad(boolean hangUp) {
        DelayedLoad load = new DelayedLoad(hangUp);
        toDelay.add(load);
        delayed.add(load);
        return load;
    }

    /** After the first few, the loads into these tables wait unread until they are released. */
    public Hold holdLoads(String database, Pattern tables, int letThrough) {
        Hold hold = new Hold();
        AtomicInteger seen = new AtomicInteger();
        heldLoads.put(
                hold,
                (loadDatabase, target) -> database.equals(loadDatabase)
                        && tables.matcher(target).matches()
                        && seen.incrementAndGet() > letThrough);
        return hold;
    }

    void awaitHolds(String database, String target) {
        awaitEach(heldLoads, catches -> catches.test(database, target));
    }

    /** The next SQL statement in which the pattern is found waits until it is released. */
    public Hold holdStatement(Pattern part) {
        Hold hold = new Hold();
        AtomicBoolean caught = new AtomicBoolean();
        heldStatements.put(hold, sql -> part.matcher(sql).find() && caught.compareAndSet(false, true));
        return hold;
    }

    /** SQL statements in which the pattern is found fail, as they would for lack of memory. */
    public void refuseStatements(Pattern part) {
        refused.add(part);
    }

    void awaitRelease(String sql) {
        awaitEach(heldStatements, catches -> catches.test(sql));
        DorisError.require(refused.stream().noneMatch(part -> part.matcher(sql).find()), "[MEM_LIMIT_EXCEEDED]");
    }

    private static <C> void awaitEach(Map<Hold, C> holds, Predicate<C> applies) {
        holds.forEach((hold, condition) -> {
            if (applies.test(condition)) {
                hold.await();
            }
        });
    }

    /** All ports refuse, and open connections are cut. */
    public void down() {
        ports.forEach(Port::down);
    }

    /** The same ports answer again, with the same data and labels. */
    public void up() {
        ports.forEach(Port::up);
    }

    /** Connections are accepted, and no request is answered until {@link #resume}. */
    public synchronized void stall() {
        stalled = true;
    }

    public synchronized void resume() {
        stalled = false;
        notifyAll();
    }

    /** The backend's string_type_length_soft_limit_bytes. */
    public synchronized void stringLimit(int bytes) {
        stringLimit = bytes;
    }

    /** The size that SHOW PARTITIONS gives for each partition of the tables of this name. */
    public synchronized void partitionBytes(String name, long bytes) {
        partitionBytes.put(name, bytes);
    }

    synchronized long partitionBytes(String name) {
        return partitionBytes.getOrDefault(name, 0L);
    }

    synchronized int stringLimit() {
        return stringLimit;
    }

    /** The frontend's label_num_threshold: how many finished loads a database remembers after a sweep. */
    public synchronized void labelLimit(int labels) {
        labelLimit = labels;
    }

    synchronized int labelLimit() {
        return labelLimit;
    }

    /** While held, asynchronous ALTER jobs stay RUNNING. */
    public synchronized void holdSchemaChanges(boolean held) {
        schemaChangesHeld = held;
    }

    /** The next asynchronous ALTER jobs end CANCELLED. */
    public synchronized void cancelSchemaChanges(int jobs) {
        remaining.put(Switch.CANCEL_SCHEMA_CHANGE, jobs);
    }

    /** How many loads or jobs the counted switches have yet to hit. */
    public synchronized int pending() {
        return toDelay.size()
                + remaining.values().stream().mapToInt(Integer::intValue).sum();
    }

    /** Turns every switch off and releases what is delayed. */
    public void clear() {
        disarm();
        up();
    }

    synchronized void disarm() {
        remaining.clear();
        toDelay.clear();
        delayed.forEach(load -> load.released.countDown());
        delayed.clear();
        heldLoads.keySet().forEach(Hold::release);
        heldLoads.clear();
        heldStatements.keySet().forEach(Hold::release);
        heldStatements.clear();
        refused.clear();
        stringLimit = defaultStringLimit;
        labelLimit = 2000;
        segmentBytes = Long.MAX_VALUE;
        table = "";
        partitionBytes.clear();
        schemaChangesHeld = false;
        publishingHeld = false;
        resume();
    }

    void govern(Port port) {
        ports.add(port);
    }

    synchronized boolean fires(Switch which, String target) {
        int left = remaining.getOrDefault(which, 0);
        boolean fires = left > 0 && (table.isEmpty() || table.equals(target));
        remaining.put(which, fires ? left - 1 : left);
        return fires;
    }

    synchronized void failIfDue(String target, long bytes) {
        DorisError.require(!fires(Switch.FAIL, target), failure);
        DorisError.require(bytes <= segmentBytes, StreamLoad.TOO_MANY_SEGMENTS);
    }

    synchronized @Nullable DelayedLoad delay(String target) {
        return table.isEmpty() || table.equals(target) ? toDelay.poll() : null;
    }

    synchronized boolean schemaChangesHeld() {
        return schemaChangesHeld;
    }

    synchronized void awaitResume() throws IOException {
        try {
            while (stalled) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("Interrupted during a stall", e);
        }
    }
}
