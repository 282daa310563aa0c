# only oceanbase
SET time_zone = '+00:00', sql_mode = '';
CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP(6) NULL);
INSERT INTO t VALUES (1, '9999-12-31'), (2, '1960-01-01 00:00:00.25'), (3, '1970-01-01'), (4, '0000-00-00'), (5, NULL),
  (6, '1969-12-31 23:59:59.75'), (7, '2106-02-07 06:28:15.999999'), (8, '2106-02-07 06:28:16'),
  (9, FROM_UNIXTIME(UNIX_TIMESTAMP() + 4294967295));
# create
# streaming
# equal
INSERT INTO t SELECT id + 10, at FROM t;
# equal
# rows CHECK JOB WHERE jobname = '$NAME' -> [["t", "18", "18", "0", "0", "0", ""]]
