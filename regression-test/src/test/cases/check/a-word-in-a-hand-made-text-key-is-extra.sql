CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t SELECT a.n * 1000 + b.n, 1 FROM (SELECT n FROM $NUMBERS) a, (SELECT n FROM $NUMBERS) b WHERE a.n <= 50;
# run CREATE TABLE $NAME.t (id VARCHAR(20), v INT) UNIQUE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 1 PROPERTIES ("replication_num" = "1")
# create {"check_interval": "off"}
# wait
# run INSERT INTO $NAME.t VALUES ('word', 1), (NULL, 1)
# now CHECK JOB WHERE jobname = '$NAME' -> [["t", "50000", "50002", "0", "2", "0", "word"]]
