# only oceanbase
CREATE TABLE t (id INT PRIMARY KEY, d DOUBLE(10,2));
CREATE TABLE keyed (d DOUBLE(10,2) PRIMARY KEY);
# create
# problem keyed which OBBinlog rounds to 2 decimals
# rows SELECT Phase FROM job_tables("job" = "$NAME") WHERE TableName = 't' -> [["STREAM"]]
-- The engine stores the first as 1.1400000000000001.
INSERT INTO t VALUES (1, 1.14), (2, -5.56), (3, 7), (4, NULL);
# equal t
