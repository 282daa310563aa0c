# only oceanbase
CREATE TABLE t (v VARCHAR(100000), b VARBINARY(200000), id INT PRIMARY KEY, n INT) CHARACTER SET utf8mb4;
# create
# streaming
INSERT INTO t VALUES (REPEAT('x', 70000), '', 1, 0), (REPEAT('长', 50000), REPEAT(X'80', 131072), 2, 0), ('short', NULL, 3, 0),
  (NULL, REPEAT('y', 65535), 4, 0);
# equal
UPDATE t SET n = 1;
UPDATE t SET id = 20 WHERE id = 2;
DELETE FROM t WHERE id = 1;
# equal
# rows SELECT LastCheck LIKE 'rebuilt%' FROM job_tables('job' = '$NAME') -> [["0"]]
