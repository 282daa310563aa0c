package io.oceanid.cdc.decide;

import static io.oceanid.cdc.decide.Fixtures.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.oceanid.cdc.state.Checkpoint;
import io.oceanid.cdc.state.Cursor;
import io.oceanid.cdc.state.Feed;
import io.oceanid.cdc.state.FeedPosition;
import io.oceanid.cdc.state.Moment;
import io.oceanid.cdc.state.Shape;
import io.oceanid.cdc.state.Stage;
import io.oceanid.cdc.state.TableId;
import io.oceanid.source.TableLocked;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.catalog.CatalogTable;
import io.oceanid.source.catalog.TableSummary;
import io.oceanid.source.catalog.Traits;
import io.oceanid.types.Dialect;
import io.oceanid.types.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Orders of events that are too rare for a test with servers, and that the simulator has no invariant for. */
class DeciderTest {
    private long now = 1_800_000_000_000L;
    private final CheckpointEdit start = new CheckpointEdit(Fixtures.empty(), now);
    private final List<Command> sent = new ArrayList<>();
    private Checkpoint checkpoint = Fixtures.empty();

    /** The questions that the test answers itself. */
    private Predicate<Question<?>> held = question -> false;

    @Test
    void mergedTablesWaitForALockTogether() {
        List.of("a", "b", "c").forEach(table -> following(table, "merged"));
        Decider decider = started();
        lookupFails(decider, "a");
        lookupFails(decider, "c");
        held = Question.IsLocked.class::isInstance;

        retry(decider, "b");
        assertThat(paused()).containsExactly("a", "c");

        retry(decider, "");
        assertThat(paused()).isEmpty();
    }

    private void lookupFails(Decider decider, String table) {
        Command.Read read = take(Command.Read.class);
        FeedFailure failure = new FeedFailure(id(table), TableLocked.of("shop.b", null), FeedFailure.During.LOOKUP);
        decide(
                decider,
                new Event.Batch(
                        read.cursor(),
                        read.epoch(),
                        at(100),
                        Map.of(),
                        0,
                        Map.of(),
                        Map.of(checkpoint.feed(id(table)).target(), failure),
                        Map.of(),
                        false,
                        List.of(),
                        null));
    }

    /** Lets one retry run to its end. The answer for the locked table takes as long as the source waits. */
    private void retry(Decider decider, String locked) {
        now += 2000;
        decide(decider, new Event.Tick());
        for (int asked = 0; sent.stream().anyMatch(Command.Ask.class::isInstance); asked++) {
            assertThat(asked).as("questions of one retry").isLessThan(3);
            Command.Ask ask = take(Command.Ask.class);
            boolean isLocked =
                    ((Question.IsLocked) ask.question()).table().model().name().equals(locked);
            now += isLocked ? 2000 : 0;
            decide(decider, new Event.Answered(ask, isLocked));
        }
    }

    @Test
    void aReaderWhosePositionIsPurgedIsClosedAfterItsEarlierCommands() {
        BinlogPosition old = new BinlogPosition("log.0", 4, null, 0, 0, "source", 0, true);
        following("a", "a");
        following("b", "b").moveTo(new FeedPosition.At(old));
        Decider decider = started();
        take(Command.Read.class);
        Command.Read read = take(Command.Read.class);
        held = question -> true;

        decide(decider, new Event.Purged(read.cursor(), read.epoch(), old, Failure.needsPerson("It is purged.")));

        assertThat(take(Command.Close.class).cursor()).isEqualTo(read.cursor());
    }

    @Test
    void aWaitOutlastsAFailureToTakeUpATableThatIsBack() {
        following("a", "a").exit(Stage.Exit.DROPPED, "it was dropped in the source");
        held = question -> true;
        Decider decider = started();
        sent.clear();
        decide(decider, new Event.SyncCatalog(1, null));
        now++;
        decide(decider, new Event.Tick());
        CatalogTable back = new CatalogTable(
                Fixtures.model("a", "id"), 0, List.of(), List.of(), null, null, Traits.NONE, TableSummary.NONE);
        decide(
                decider,
                new Event.Refreshed(
                        take(Command.Refresh.class),
                        new SourceTables(Map.of(new TableId(back.model().database(), "a"), back), Set.of()),
                        Map.of(),
                        null));

        decide(
                decider,
                new Event.Unanswered(
                        take(Command.Ask.class), new Failure(Failure.Kind.TRANSIENT, "Doris is down.", null)));

        assertThat(sent).noneMatch(Command.Reply.class::isInstance);
    }

    @Test
    void aRefreshListsTheTablesOnceAndDescribesEachOnlyAtItsTurn() {
        List<String> tables = IntStream.range(0, 30).mapToObj(i -> "t" + i).toList();
        tables.forEach(table -> following(table, table));
        Decider decider = started();
        List<Question<?>> asked = new ArrayList<>();
        held = question -> !asked.add(question);

        for (int minute = 0; minute < 60; minute++) {
            now += 60_000;
            decide(decider, new Event.Tick());
        }

        assertThat(asked).filteredOn(Question.Unchanged.class::isInstance).hasSize(60);
        assertThat(asked)
                .filteredOn(Question.Describe.class::isInstance)
                .containsExactlyInAnyOrderElementsOf(
                        tables.stream().map(Question.Describe::new).toList());
        assertThat(asked)
                .filteredOn(Question.FullestPartition.class::isInstance)
                .hasSize(30);
    }

    @Test
    void eachTableIsDescribedIfTheListingFails() {
        List.of("a", "b").forEach(table -> following(table, table));
        Decider decider = started();
        held = question -> question instanceof Question.Unchanged || question instanceof Question.Describe;
        now += 60_000;
        decide(decider, new Event.Tick());

        decide(decider, new Event.Unanswered(take(Command.Ask.class), Failure.needsPerson("It is refused.")));

        assertThat(take(Command.Ask.class).question()).isEqualTo(new Question.Describe("a"));
        assertThat(paused()).isEmpty();
    }

    private static TableId id(String table) {
        return new TableId("shop", table);
    }

    private FeedDraft following(String table, String target) {
        start.cursors.put(Cursor.MAIN, new Cursor(at(100), Moment.NEVER));
        FeedDraft feed = start.feedOrNew(id(table), target);
        feed.followFromOffset(Shape.of(Fixtures.model(table, "id"), null), null);
        return feed;
    }

    private Decider started() {
        Decider decider =
                new Decider(Fixtures.SPEC, Dialect.MYSQL_8, start.build().checkpoint());
        decide(decider, new Event.Start());
        return decider;
    }

    private void decide(Decider decider, Event event) {
        Decision decision = decider.decide(now, event);
        checkpoint = decision.checkpoint();
        for (Command command : decision.commands()) {
            if (command instanceof Command.Ask ask && !held.test(ask.question())) {
                decide(decider, new Event.Answered(ask, Fixtures.answer(ask.question())));
            } else {
                sent.add(command);
            }
        }
    }

    private <T extends Command> T take(Class<T> kind) {
        T command = sent.stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .findFirst()
                .orElseThrow();
        sent.remove(command);
        return command;
    }

    private List<String> paused() {
        return checkpoint.feeds().values().stream()
                .filter(Feed::paused)
                .map(feed -> feed.id().name())
                .toList();
    }
}
