# only oceanbase
SET time_zone = '-08:00';
CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP(6) NULL);
INSERT INTO t VALUES (1, '9999-12-31 23:59:59');
# create
# streaming
INSERT INTO t VALUES (2, '9999-12-31 23:59:59');
# rows SELECT COUNT(*), COUNT(at) FROM $NAME.t -> [["2", "0"]]
# rows SELECT NulledDates FROM job_tables('job' = '$NAME') -> [["2"]]
# rows CHECK JOB WHERE jobname = '$NAME' -> [["t", "2", "2", "0", "0", "0", ""]]
