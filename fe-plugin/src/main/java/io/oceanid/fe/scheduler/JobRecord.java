package io.oceanid.fe.scheduler;

import com.google.common.base.Predicates;
import io.oceanid.cdc.state.Checkpoint;
import io.oceanid.cdc.state.CheckpointDiff;
import io.oceanid.doris.FilteredRow;
import io.oceanid.fe.store.JobDefinition;
import io.oceanid.fe.store.JobStatus;
import io.oceanid.fe.store.JobStore;
import io.oceanid.fe.store.JobStore.JobTarget;
import io.oceanid.fe.store.JobStore.StoredJob;
import io.oceanid.storage.UnknownOutcome;
import io.oceanid.types.Failure;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A job's durable state. Statements and the job's own thread change it; readers never wait for the disk. */
final class JobRecord {
    private static final Logger LOG = LoggerFactory.getLogger(JobRecord.class);

    /** For a change that brings no new table into the job, and so rests on no check of other jobs. */
    private static final Predicate<JobTarget> UNCHECKED = Predicates.alwaysTrue();

    private final JobStore store;
    private final Lease lease;
    private volatile StoredJob current;

    /** Whether the store may hold something else than {@link #current}, which then has to replace it. */
    private volatile boolean unsaved;

    JobRecord(JobStore store, Lease lease, StoredJob stored) {
        this.lease = lease;
        this.store = store;
        current = stored;
    }

    JobDefinition definition() {
        return current.definition();
    }

    JobStatus status() {
        return current.status();
    }

    Checkpoint checkpoint() {
        return current.checkpoint();
    }

    /**
     * Stores all three in one write, or throws and changes nothing. If it is unknown whether the write committed, it
     * throws but keeps the change, because other servers may have seen it and may have reused a dropped job's name.
     */
    synchronized void save(JobDefinition definition, UnaryOperator<JobStatus> change, Checkpoint checkpoint) {
        writeOrDefer(
                new StoredJob(definition, change.apply(status()), checkpoint),
                CheckpointDiff.between(checkpoint(), checkpoint),
                UNCHECKED);
    }

    /**
     * The same for the plan of an ALTER JOB.
     *
     * @param considered as for {@link JobStore#add}
     */
    synchronized void savePlan(JobDefinition definition, Checkpoint checkpoint, Predicate<JobTarget> considered) {
        writeOrDefer(
                new StoredJob(definition, status(), checkpoint),
                CheckpointDiff.between(checkpoint(), checkpoint),
                considered);
    }

    private void writeOrDefer(StoredJob next, CheckpointDiff changes, Predicate<JobTarget> considered) {
        try {
            write(next, changes, considered);
        } catch (UnknownOutcome e) {
            current = next;
            throw new Failure(
                    e.kind(),
                    e.getMessage() + " Server " + lease.server() + " has made the change, and stores it when the store"
                            + " answers. It can be lost only if the job leaves that server first, so look at jobs() then.",
                    e);
        }
    }

    /** For the job's own thread, which knows what it has changed. */
    synchronized void save(Checkpoint checkpoint, CheckpointDiff changes, Predicate<JobTarget> considered) {
        write(new StoredJob(definition(), status(), checkpoint), changes, considered);
    }

    private void write(StoredJob next, CheckpointDiff changes, Predicate<JobTarget> considered) {
        try {
            store.save(lease.id(), current, next, changes, considered);
        } catch (UnknownOutcome e) {
            unsaved = true;
            throw e;
        }
        current = next;
        unsaved = false;
    }

    /** Makes the store agree with this record, or throws. */
    void flush() {
        if (unsaved) {
            synchronized (this) {
                // After a write that failed, the store replaces the whole job.
                write(current, CheckpointDiff.NONE, UNCHECKED);
            }
        }
    }

    synchronized void save(UnaryOperator<JobStatus> change, Checkpoint checkpoint) {
        save(definition(), change, checkpoint);
    }

    synchronized void save(UnaryOperator<JobStatus> change) {
        writeOrDefer(new StoredJob(definition(), change.apply(status()), checkpoint()), CheckpointDiff.NONE, UNCHECKED);
    }

    void addFiltered(List<FilteredRow> rows) {
        store.addFiltered(lease.id(), definition().id(), System.currentTimeMillis(), rows);
    }

    /**
     * Counts a task that has succeeded. A snapshot has hundreds a second, so the count is left for the next write to
     * store, unless it ends a problem.
     */
    synchronized void countTask(long nowMillis) {
        JobStatus counted = status().taskSucceeded(nowMillis);
        if (Objects.equals(counted.problem(), status().problem())) {
            current = new StoredJob(definition(), counted, checkpoint());
        } else {
            note(status -> counted);
        }
    }

    /**
     * Records something that has happened whether or not it can be stored, such as a failure on a full disk. If the
     * write fails, a later {@link #flush} stores it.
     */
    synchronized void note(UnaryOperator<JobStatus> change) {
        var next = new StoredJob(definition(), change.apply(status()), checkpoint());
        try {
            write(next, CheckpointDiff.NONE, UNCHECKED);
        } catch (Failure e) {
            LOG.warn("Job {}: {}", definition().name(), e.getMessage());
            current = next;
            unsaved = true;
        }
    }
}
