# only oceanbase
CREATE TABLE t (id INT PRIMARY KEY);
INSERT INTO t SELECT n FROM $NUMBERS;
# create {"offset": "snapshot", "skip_snapshot_backfill": "false", "snapshot_split_size": "10", "snapshot_max_rows_per_second": "20"}
# rows SELECT COUNT(*) > 0 FROM $NAME.t -> [["1"]]
-- No row is left after the splits that were read, so the snapshot ends and the rebuild begins.
INSERT OVERWRITE t SELECT -n FROM $NUMBERS;
# rows SELECT Progress > 0 FROM job_tables("job" = "$NAME") WHERE Phase = 'REBUILD' -> [["1"]]
-- No scheduled refresh comes between this and the job's end.
INSERT OVERWRITE t SELECT 0;
# status FINISHED
# rows SELECT * FROM $NAME.t -> [["0"]]
