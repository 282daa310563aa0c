CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 1);
# create {"table_refresh_interval": "1"}
# streaming
# run ALTER TABLE $NAME.t DROP COLUMN v, ADD COLUMN V INT
# problem t letter case
INSERT INTO t VALUES (2, 2);
# run REPAIR JOB WHERE jobname = '$NAME'
# rows SELECT * FROM $NAME.t ORDER BY id -> [["1", "1"], ["2", "2"]]
# healthy
