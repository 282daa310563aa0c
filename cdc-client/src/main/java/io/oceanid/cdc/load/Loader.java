package io.oceanid.cdc.load;

import static java.util.Objects.requireNonNull;

import io.oceanid.cdc.decide.Event;
import io.oceanid.cdc.spec.JobSpec;
import io.oceanid.cdc.state.Counters;
import io.oceanid.cdc.state.LabelState;
import io.oceanid.cdc.work.Inbox;
import io.oceanid.cdc.work.Workers;
import io.oceanid.doris.FilteredRow;
import io.oceanid.doris.LoadBudget;
import io.oceanid.doris.StreamLoader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tracks one run's loads. When a call returns, either its loads are settled, or no later load of this run is sent. */
public final class Loader implements LoadTracker {
    private final LoadSender sender;
    private final LabelWatch watch;
    private final Inbox inbox;
    private final Lanes.Store store;
    private final Lanes lanes;
    private final FilterWindow window;
    private final Consumer<List<FilteredRow>> filteredRows;
    private final LoadBudget.Share share;
    private final Map<String, Open> open = new ConcurrentHashMap<>();
    private volatile @Nullable RuntimeException unsettled;

    public Loader(
            StreamLoader streamLoader,
            LoadBudget budget,
            LabelWatch watch,
            Lanes lanes,
            Inbox inbox,
            JobSpec spec,
            Consumer<List<FilteredRow>> filteredRows) {
        share = budget.newJob();
        this.watch = watch;
        this.inbox = inbox;
        store = new InCheckpoint(inbox);
        this.lanes = lanes;
        this.filteredRows = filteredRows;
        JobSpec.Target target = spec.target();
        window = new FilterWindow(target.maxFilterRatio(), spec.maxInterval().multipliedBy(10));
        sender = new LoadSender(streamLoader, this, target.strictMode(), target.maxFilterRatio() > 0);
    }

    private record Open(int lane, LoadBudget.Permit permit, long bytes, long sinceNanos) {}

    private record InCheckpoint(Inbox inbox) implements Lanes.Store {
        @Override
        public LabelState stored() {
            return inbox.checkpoint().job().labels();
        }

        @Override
        public void saveSoon(LabelState labels) {
            inbox.post(new Event.LabelsUsed(labels));
        }

        @Override
        public void save(LabelState labels) {
            inbox.postAndWait(new Event.LabelsUsed(labels));
        }
    }

    public LoadSender sender() {
        return sender;
    }

    /** Throws if these loads take the job past its filter ratio. Call it before the checkpoint passes them. */
    public void countFiltered(Counters loaded) {
        window.add(loaded.rows(), loaded.filteredRows());
    }

    public LabelState labels() {
        return lanes.labels();
    }

    /**
     * Checks the watched labels periodically, until it is interrupted. While there are none, it sends nothing to Doris
     * or the store.
     */
    public void watchLabels() {
        while (true) {
            if (watch.look(this::doubtEveryTarget)) {
                store.saveSoon(labels());
            }
            Workers.pause(LabelWatch.PERIOD);
        }
    }

    /** A label does not tell which table its load was for. */
    private void doubtEveryTarget(String reason) {
        inbox.postAndWait(
                new Event.Doubted(Set.copyOf(inbox.checkpoint().targets().keySet()), reason));
    }

    /**
     * Throws if a load of unknown outcome may still commit. That always ends the run and not just one table, because
     * only a new run can settle the load.
     */
    public void requireSettled() {
        RuntimeException earlier = unsettled;
        if (earlier != null) {
            throw earlier;
        }
    }

    /** A share of the cluster's budget for one of the job's snapshot readers. */
    public LoadBudget.Share newShare() {
        return share.sibling();
    }

    @Override
    public int loadsAtOnce() {
        return share.loadsAtOnce();
    }

    @Override
    public String openLabel(long bytes) {
        return openLabel(share, bytes);
    }

    /** As {@link #openLabel(long)}, out of a share from {@link #newShare}. */
    public String openLabel(LoadBudget.Share from, long bytes) {
        LoadBudget.Permit permit = from.request();
        try {
            permit.await();
            requireSettled();
            int lane = lanes.take(store);
            String label = lanes.label(lane);
            open.put(label, new Open(lane, permit, bytes, System.nanoTime()));
            return label;
        } catch (InterruptedException interrupted) {
            permit.release();
            throw Workers.stopped();
        } catch (RuntimeException refused) {
            permit.release();
            throw refused;
        }
    }

    @Override
    public void answered(String label) {
        Open load = requireNonNull(open.remove(label), label);
        lanes.giveBack(load.lane());
        load.permit().release(load.bytes(), System.nanoTime() - load.sinceNanos());
    }

    @Override
    public void fence(String label) {
        watch.take(label);
        answered(label);
    }

    @Override
    public void unsettled(String label, RuntimeException failure) {
        unsettled = failure;
        requireNonNull(open.get(label), label).permit().release();
    }

    @Override
    public void overloaded(String label) {
        requireNonNull(open.get(label), label).permit().overloaded();
    }

    /** Gives the budget back the places of slow loads, which go on. A few that hang could otherwise hold them all. */
    public void releaseBudgetOfLoadsOlderThan(Duration age) {
        long now = System.nanoTime();
        open.values().stream()
                .filter(load -> now - load.sinceNanos() > age.toNanos())
                .forEach(load -> load.permit().release());
    }

    /** At the end of the run, gives the budget back the places of the loads that never ended. */
    public void releaseBudget() {
        open.values().forEach(load -> load.permit().release());
    }

    @Override
    public void filtered(List<FilteredRow> rows) {
        filteredRows.accept(rows);
    }
}
