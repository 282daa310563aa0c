# only oceanbase
SET time_zone = '+00:00';
CREATE TABLE t (id INT, at TIMESTAMP, n INT, PRIMARY KEY (id, at));
INSERT INTO t VALUES (1, '1970-01-01', 0), (1, '2100-01-01', 0);
# create
# streaming
UPDATE t SET n = 1;
DELETE FROM t WHERE at > '2000-01-01';
# equal
INSERT INTO t VALUES (2, '9999-12-31', 0);
# paused Column at of table $NAME.t holds 9999-12-31T00:00:00Z
# rows SELECT COUNT(*) FROM $NAME.t -> [["1"]]
UPDATE t SET at = '2099-12-31' WHERE id = 2;
# run RESYNC JOB WHERE jobname = '$NAME' AND tablename = 't'
# equal
