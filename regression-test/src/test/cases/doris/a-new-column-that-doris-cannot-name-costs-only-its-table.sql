CREATE TABLE mine (id INT PRIMARY KEY);
CREATE TABLE theirs (id INT PRIMARY KEY);
CREATE TABLE t (id INT PRIMARY KEY);
# run CREATE TABLE $NAME.theirs (id INT NOT NULL) UNIQUE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 1 PROPERTIES ("replication_num" = "1")
# create
# streaming
ALTER TABLE mine ADD __doris_shadow_x INT;
ALTER TABLE theirs ADD __doris_shadow_x INT;
# problem mine rename the column
# problem theirs rename the column
ALTER TABLE mine CHANGE __doris_shadow_x x INT;
INSERT INTO mine VALUES (1, 1);
INSERT INTO t VALUES (1);
# equal t mine
