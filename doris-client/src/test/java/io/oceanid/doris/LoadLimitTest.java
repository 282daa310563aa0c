package io.oceanid.doris;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class LoadLimitTest {
    /** A cluster in simulated time, whose loads all slow down once there are more than it has capacity for. */
    private static final class Cluster {
        private record Sent(long round, long bytes, long millis, long end) {}

        final LoadLimit rule = new LoadLimit();
        final Random random;
        int capacity = 1000;
        int demand = 1000;
        int refusesAbove = 1000;
        double slowness;
        double slowTables;
        int refusals;

        private final PriorityQueue<Sent> inFlight = new PriorityQueue<>(Comparator.comparingLong(Sent::end));
        private long now;

        Cluster(int seed) {
            random = new Random(seed);
            slowness = 1 + 4 * random.nextDouble();
        }

        /** Returns the limits under which so many loads ended. */
        IntSummaryStatistics run(int loads) {
            IntSummaryStatistics limits = new IntSummaryStatistics();
            for (int load = 0; load < loads; load++) {
                while (inFlight.size() < Math.min(demand, rule.limit())) {
                    send(inFlight.size() + 1);
                }
                Sent first = inFlight.remove();
                now = first.end();
                rule.ended(first.round(), first.bytes(), first.millis());
                limits.accept(rule.limit());
            }
            return limits;
        }

        private void send(int atOnce) {
            long round = rule.began(atOnce);
            if (atOnce > refusesAbove) {
                refusals++;
                rule.overloaded(round);
            }
            long bytes = random.nextInt(4) == 0 ? random.nextInt(32 << 20) : random.nextInt(64 << 10);
            double alone = (200 + bytes / 30_000.0) * slowness * (0.8 + 0.4 * random.nextDouble());
            double table = random.nextDouble() < slowTables ? 20 : 1;
            long millis = Math.round(alone * table * Math.max(1, (double) atOnce / capacity));
            inFlight.add(new Sent(round, bytes, millis, now + millis));
        }
    }

    private static void forEachSeed(Consumer<Cluster> check) {
        for (int seed = 0; seed < 100; seed++) {
            try {
                check.accept(new Cluster(seed));
            } catch (AssertionError failed) {
                throw new AssertionError("Seed " + seed, failed);
            }
        }
    }

    @Test
    void growsToTheMostWhileLoadsStayQuickThoughSomeTablesAreSlow() {
        forEachSeed(cluster -> {
            cluster.slowTables = 0.1;
            cluster.run(1000);
            assertThat(cluster.run(2000).getMin()).isEqualTo(LoadLimit.MOST);
        });
    }

    @Test
    void followsTheCapacityDownAndUpAgain() {
        forEachSeed(cluster -> {
            cluster.run(1000);
            cluster.capacity = 6 + cluster.random.nextInt(10);
            cluster.run(1000);
            assertThat(cluster.run(5000).getAverage()).isBetween(1.0 * cluster.capacity, 2.5 * cluster.capacity);
            cluster.capacity = 1000;
            cluster.run(1000);
            assertThat(cluster.rule.limit()).isEqualTo(LoadLimit.MOST);
        });
    }

    @Test
    void aClusterThatHasBecomeSlowerAtAnyLimitIsUsedInFullAgain() {
        forEachSeed(cluster -> {
            cluster.run(1000);
            cluster.slowness *= 10;
            assertThat(cluster.run(1500).getMin()).isEqualTo(LoadLimit.LEAST);
            assertThat(cluster.rule.limit()).isEqualTo(LoadLimit.MOST);
        });
    }

    @Test
    void staysBelowWhatDorisRefusesAndSeldomTriesIt() {
        forEachSeed(cluster -> {
            cluster.refusesAbove = 20 + cluster.random.nextInt(30);
            assertThat(cluster.run(5000).getAverage())
                    .isBetween(0.5 * cluster.refusesAbove, 1.0 * cluster.refusesAbove);
            assertThat(cluster.refusals).isBetween(1, 25);
        });
    }

    @Test
    void doesNotGrowUntested() {
        forEachSeed(cluster -> {
            cluster.demand = 1 + cluster.random.nextInt(LoadLimit.FIRST / 2);
            assertThat(cluster.run(1000).getMax()).isEqualTo(LoadLimit.FIRST);
        });
    }

    @Test
    void loadsThatAreRefusedTogetherHalveTheLimitOnce() {
        LoadLimit rule = new LoadLimit();
        long round = rule.began(LoadLimit.FIRST);
        rule.overloaded(round);
        rule.overloaded(round);
        assertThat(rule.limit()).isEqualTo(LoadLimit.FIRST / 2);
    }
}
