/**
 * Reads a job's snapshot splits as a bounded Flink job, with the same classes as the embedded runtime. The runner uses
 * Flink's runtime classes, which differ between minor releases. Each Flink job carries the server's own jars, and
 * nothing in the cluster connects to the server.
 *
 * <p>The server cuts the splits, keeps the checkpoint, and gives a reader a Stream Load label for each load. Before a
 * table leaves its snapshot, every label that was given out has committed or has been fenced. So no snapshot row can
 * land on top of the replayed binlog.
 *
 * <ul>
 *   <li>When a TaskManager dies or freezes, the server fences its labels, and other readers take its unfinished splits.
 *   <li>When the JobManager dies, or no slot is free for 60 seconds, the job retries from its checkpoint.
 *   <li>When the server dies, its next run fences the open labels and cancels the Flink job that was left. A Flink job
 *       that hears nothing from its server for 60 seconds also ends by itself.
 * </ul>
 *
 * <p>A reader counts on its slot's share of the TaskManager's heap. Its rows take about half of that at most, and a
 * load a twelfth, up to 32 MB. Each split and each load costs a few requests to the JobManager, and each load a write
 * of the checkpoint, so with many readers a split should take about a second.
 *
 * <p>Secrets are not in the job graph, the configuration or any error. A reader gets them in a message from the server.
 */
package io.oceanid.flink;
