/**
 * Reads the source's binlog into batches and loads them, with one reader for each cursor. It also answers the decider's
 * questions about the source.
 *
 * <h2>Batches</h2>
 *
 * <p>A batch ends one second after the last, or when it is full, and a change to a quiet job goes out at once. Full
 * means 10 MB, and 256 KB more for each table in the batch, up to 32 MB. A batch costs only the feeds that had rows in
 * it, whatever the size of the job.
 *
 * <h2>Turns</h2>
 *
 * <p>Each target loads at its own pace, up to 64 at a time. In a <i>turn</i> it takes its parts of all the batches that
 * are waiting, as if they were one batch, and a large turn is cut into slices that are loaded side by side. Batches are
 * reported in order, so the checkpoint follows the slowest target while the others' rows go on arriving.
 *
 * <p>A turn takes up to 96 MB or a twelfth of the heap, whichever is less, and the reader waits once it holds twice
 * that. It gets there only if Doris is the slower side, since a full batch first waits up to 250 ms for those before
 * it. When all jobs together hold a third of the heap, batches end early and only two are held.
 *
 * <p>The reader waits for every target at a stop, and before it traces a batch's cascades through Doris.
 *
 * <p>So that one target cannot hold up the rest for long, the main reader sets it aside once its turn has lasted 5
 * seconds, and three times as long as the last that ended. Its waiting parts are dropped, and it is left before the
 * turn's first batch. It takes no step until the turn has ended. A further reader, which sets nothing aside, then
 * replays its changes up to where the main one is.
 *
 * <h2>Cursors</h2>
 *
 * <p>A feed that is being copied, altered or paused is left at its position. A reader waits up to 2 seconds for a
 * target that is taking a step, and then goes on without it. When the target is ready again, the main reader goes back
 * for it if the gap is under 64 MB of one file, and skips what the other feeds already have. Otherwise a second or
 * third reader brings it near first.
 *
 * <p>At a notice, such as DDL, the reader loads its batch and stops. The feed is stored at the position before the
 * statement. The position after it is stored together with the decision, so a crash in between brings the statement up
 * again.
 *
 * <p>A stop takes all the feeds of a target off the reader. So from 16 shards up, a reader gathers their ALTERs and
 * TRUNCATEs for up to 250 ms before it stops, and goes back for a shard that had further events meanwhile.
 */
package io.oceanid.cdc.read;
