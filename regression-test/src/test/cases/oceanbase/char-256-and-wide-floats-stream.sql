# only oceanbase
CREATE TABLE t (id INT PRIMARY KEY, c CHAR(256), f FLOAT(30,2), last INT) CHARACTER SET utf8mb4;
# create
# streaming
INSERT INTO t VALUES (1, 'a', 0.1, 7), (2, REPEAT('é', 256), -123456789012.5, 8);
# equal
# rows SELECT ScannedRows, LastCheck LIKE 'rebuilt%' FROM job_tables('job' = '$NAME') -> [["2", "0"]]
