# only oceanbase
CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP NULL, gone INT);
CREATE TABLE dropped (id INT PRIMARY KEY, at TIMESTAMP NULL);
# create
# streaming
# pause
INSERT INTO t VALUES (1, NOW(), 1);
INSERT INTO dropped VALUES (1, NOW());
ALTER TABLE t DROP gone;
DROP TABLE dropped;
# resume
# problem dropped it was dropped in the source
# equal t
# rows SELECT TableName, ScannedRows FROM job_tables('job' = '$NAME') ORDER BY 1 -> [["dropped", "1"], ["t", "1"]]
