/**
 * Sends rows to Doris in order, under labels that a later run can fence. docs/internals/architecture.md#labels says
 * why.
 *
 * <h2>Watching a label</h2>
 *
 * <p>Every 30 seconds Doris forgets the loads that finished first, down to 2,000 a database ({@code label_num_threshold}),
 * and those older than 12 hours. So the job watches each fenced label, and each label of a load with an unanswered
 * attempt, for an hour. The checkpoint holds the label with the id of the transaction that has it. Every 10 seconds the
 * job sends its empty load again. One request covers all the fences, because Doris forgets the oldest first.
 *
 * <ul>
 *   <li>If the label still has the stored transaction, the fence holds.
 *   <li>If it is free within 25 seconds of the last look, no late load came, since it takes two sweeps for one to come
 *       and be forgotten. The job stores the new transaction.
 *   <li>If it is free after a longer gap or a restart, a late load may have come and gone, so every table is repaired.
 *   <li>If it has another transaction, a late load has committed, so every table is repaired.
 * </ul>
 *
 * <p>The repair is stored before the new transaction id is. With over 1,500 labels the job stops watching them, and
 * repairs its tables an hour later. A crash leaves four labels for each lane, so a job with 64 loads in flight gets
 * there at its sixth crash within an hour.
 *
 * <p>For example, a lane is stored at 7. It sends 7 and 8, and dies while a proxy holds 8. The next run fences 7 to 10
 * at 12 s. Doris forgets them at 30 s, the job takes them again at 32 s, and the proxy's delivery at 40 s is refused.
 * Had 8 come at 31 s, it would have put old rows back, and the look at 32 s would have begun a repair.
 *
 * <h2>Loads that fail</h2>
 *
 * <p>A load whose reply is lost, or says Publish Timeout, is sent again under the same label, which tells whether it
 * committed. When Doris has too many versions, transactions or segments, the sender backs off or halves the load. When
 * Doris rejects a row, the batch's rows are first read from the source again, in case the row has been corrected. The
 * run ends after 20 seconds of attempts, or after 10 minutes if Doris goes on taking other tables' loads.
 *
 * <h2>Rows that move between partitions</h2>
 *
 * <p>A partition column is part of the Doris key, so a change to it deletes the old row in the load that brings the new
 * one. With full row images that takes no query. Doris is asked where a row is, for up to 1,000 rows at once, only if
 * the binlog lacks the exact old value, the row was read from the source again, it is deleted under {@code lenient} or in a
 * merged table without {@code _source}, or it is new in a {@code lenient} table that has kept rows without marks.
 *
 * <p>A marked delete takes its values from the before-image. Where the binlog has no exact one, the row keeps the
 * values that Doris has, which takes a statement for every 4,000 rows.
 */
package io.oceanid.cdc.load;
