package io.oceanid.cdc.read;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.oceanid.cdc.decide.FeedFailure;
import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.types.Failure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoadScheduleTest {
    private static final FeedFailure FAILURE =
            new FeedFailure(new TableId("db", "t"), Failure.needsPerson("Refused."), FeedFailure.During.TRANSFER);

    private static TargetId target(int number) {
        return TargetId.of("t" + number, false);
    }

    private record Change(TargetId target, int batch, long bytes) {}

    /** Takes random steps, and holds each against an account of its own. */
    private static final class Trial {
        private final Random random;
        private final int maxTurns;
        private final int turnBytes;
        private final LoadSchedule<Integer, Change> schedule;
        private final List<Change> waiting = new ArrayList<>();
        private final Map<TargetId, List<Change>> loading = new TreeMap<>();
        private final Set<Change> dropped = new HashSet<>();

        /** For each target with a failure that has yet to be reported, the first batch that it lacks. */
        private final Map<TargetId, Integer> failedAt = new HashMap<>();

        /** For each batch, the targets that lack it or an earlier one. */
        private final List<Set<TargetId>> lacking = new ArrayList<>();

        private int finished;
        private long lastBytes;

        Trial(long seed) {
            random = new Random(seed);
            maxTurns = 1 + random.nextInt(5);
            turnBytes = 1 + random.nextInt(30);
            schedule = new LoadSchedule<>(maxTurns, turnBytes, change -> {
                assertThat(failedAt.get(change.target())).isLessThanOrEqualTo(change.batch());
                assertThat(waiting.remove(change)).isTrue();
                dropped.add(change);
            });
        }

        void run() {
            for (int step = 0; step < 150 || finished < lacking.size(); step++) {
                assertThat(step).as("steps until all is finished").isLessThan(5000);
                switch (random.nextInt(step < 150 ? 4 : 3)) {
                    case 0 -> start();
                    case 1 -> end();
                    case 2 -> finish();
                    default -> add();
                }
                check();
            }
        }

        private List<Change> unloaded() {
            List<Change> all = new ArrayList<>(waiting);
            loading.values().forEach(all::addAll);
            return all;
        }

        private void check() {
            int open = lacking.size() - finished;
            assertThat(schedule.canFinish())
                    .isEqualTo(open > 0 && unloaded().stream().allMatch(change -> change.batch() > finished));
            long next = open + unloaded().stream().mapToLong(Change::bytes).sum() + lastBytes;
            assertThat(schedule.hasRoom(next)).isTrue();
            assertThat(schedule.hasRoom(next - 1)).isEqualTo(open <= 1);
        }

        private void add() {
            int batch = lacking.size();
            List<Change> changes = new ArrayList<>();
            Map<TargetId, FeedFailure> unreadable = new HashMap<>();
            for (int number = 0; number < 5; number++) {
                if (random.nextBoolean()) {
                    changes.add(new Change(target(number), batch, 1 + random.nextInt(10)));
                }
                if (random.nextInt(40) == 0) {
                    unreadable.put(target(number), FAILURE);
                    failedAt.putIfAbsent(target(number), batch);
                }
            }
            waiting.addAll(changes);
            lacking.add(new HashSet<>(failedAt.keySet()));
            schedule.add(
                    batch,
                    1,
                    changes.stream()
                            .map(change -> new LoadSchedule.Part<>(change.target(), change, change.bytes()))
                            .toList(),
                    unreadable);
            changes.removeAll(dropped);
            lastBytes = 1 + changes.stream().mapToLong(Change::bytes).sum();
        }

        private void start() {
            List<Change> startable = waiting.stream()
                    .filter(change -> loading.size() < maxTurns && !loading.containsKey(change.target()))
                    .toList();
            LoadSchedule.Turn<Integer, Change> turn = schedule.start();
            assertThat(turn == null).isEqualTo(startable.isEmpty());
            if (turn == null) {
                return;
            }
            List<Change> expected = new ArrayList<>();
            long bytes = 0;
            for (Change change : startable) {
                if (change.target().equals(startable.get(0).target())) {
                    bytes += change.bytes();
                    if (expected.isEmpty() || bytes <= turnBytes) {
                        expected.add(change);
                    }
                }
            }
            assertThat(turn.parts())
                    .isEqualTo(expected)
                    .allMatch(change -> !lacking.get(change.batch()).contains(turn.target()));
            assertThat(turn.batches())
                    .isEqualTo(expected.stream().map(Change::batch).toList());
            waiting.removeAll(expected);
            loading.put(turn.target(), expected);
        }

        private void end() {
            if (loading.isEmpty()) {
                return;
            }
            TargetId target = List.copyOf(loading.keySet()).get(random.nextInt(loading.size()));
            int first = requireNonNull(loading.remove(target)).get(0).batch();
            boolean fails = random.nextInt(8) == 0;
            if (fails) {
                failedAt.put(target, first);
                lacking.subList(first, lacking.size()).forEach(targets -> targets.add(target));
            }
            schedule.end(target, fails ? FAILURE : null);
        }

        private void finish() {
            if (!schedule.canFinish()) {
                return;
            }
            LoadSchedule.Finished<Integer> batch = schedule.finish();
            assertThat(batch.batch()).isEqualTo(finished);
            assertThat(batch.left()).isEqualTo(lacking.get(finished));
            Set<TargetId> failedHere = new HashSet<>(failedAt.keySet());
            failedHere.removeIf(target -> requireNonNull(failedAt.get(target)) != finished);
            assertThat(batch.failed().keySet()).isEqualTo(failedHere);
            failedAt.keySet().removeAll(failedHere);
            finished++;
        }
    }

    @Test
    void everyStepKeepsTheRules() {
        for (long seed = 0; seed < 300; seed++) {
            try {
                new Trial(seed).run();
            } catch (AssertionError broken) {
                throw new AssertionError("Seed " + seed, broken);
            }
        }
    }

    /**
     * Closes a batch each second with a small part for every target, in simulated time.
     *
     * @return for each target, the longest time in milliseconds from the opening of a batch until its part was loaded
     */
    private static Map<TargetId, Long> worstDelays(int targets, ToLongFunction<TargetId> loadMillis) {
        record Ending(long at, LoadSchedule.Turn<Long, Long> turn) {}
        LoadSchedule<Long, Long> schedule = new LoadSchedule<>(LoadQueue.MAX_TURNS, 96 << 20, part -> {});
        Queue<Ending> endings = new PriorityQueue<>(Comparator.comparingLong(Ending::at));
        Map<TargetId, Long> worst = new HashMap<>();
        for (long now = 0; now < 120_000; now += 100) {
            long opened = now - 1000;
            if (now % 1000 == 0) {
                schedule.add(
                        opened,
                        1,
                        IntStream.range(0, targets)
                                .mapToObj(number -> new LoadSchedule.Part<>(target(number), opened, 4000))
                                .toList(),
                        Map.of());
            }
            while (!endings.isEmpty() && endings.element().at() <= now) {
                LoadSchedule.Turn<Long, Long> turn = endings.remove().turn();
                worst.merge(turn.target(), now - turn.parts().get(0), Math::max);
                schedule.end(turn.target(), null);
            }
            for (var turn = schedule.start(); turn != null; turn = schedule.start()) {
                endings.add(new Ending(now + loadMillis.applyAsLong(turn.target()), turn));
            }
        }
        return worst;
    }

    @Test
    void manyBusyTargetsWaitOneRoundOfLoads() {
        // 500 loads of 300 ms, 64 at a time, take 2.4 seconds.
        assertThat(worstDelays(500, target -> 300))
                .hasSize(500)
                .allSatisfy((target, millis) -> assertThat(millis).isLessThanOrEqualTo(1000 + 2400 + 300));
    }

    @Test
    void aSlowTargetHoldsUpNoOtherAndDoesNotFallEverFurtherBehind() {
        Map<TargetId, Long> worst = worstDelays(10, target -> target.equals(target(0)) ? 20_000 : 300);
        assertThat(worst.remove(target(0))).isLessThanOrEqualTo(1000 + 2 * 20_000);
        assertThat(worst.values()).hasSize(9).containsOnly(1300L);
    }
}
