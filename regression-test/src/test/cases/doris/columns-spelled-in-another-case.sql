CREATE TABLE t (ID INT PRIMARY KEY, City VARCHAR(20), n INT NOT NULL);
INSERT INTO t VALUES (1, 'Oslo', 1), (2, '"City":', 2);
# run CREATE TABLE $NAME.t (id INT NOT NULL, city VARCHAR(80), N INT NOT NULL) UNIQUE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 1 PROPERTIES ("replication_num" = "1")
# create {"table_refresh_interval": "1"}
# streaming
DELETE FROM t WHERE ID = 1;
ALTER TABLE t CHANGE City CITY VARCHAR(20);
INSERT INTO t VALUES (3, 'Pune', 3);
# rows SELECT * FROM $NAME.t ORDER BY id -> [["2", "\"City\":", "2"], ["3", "Pune", "3"]]
# healthy
# run CREATE TABLE $NAME.other (Id INT NOT NULL, cItY VARCHAR(80), n INT NOT NULL) UNIQUE KEY(Id) DISTRIBUTED BY HASH(Id) BUCKETS 1 PROPERTIES ("replication_num" = "1")
# run ALTER TABLE $NAME.t REPLACE WITH TABLE other PROPERTIES ('swap' = 'false')
# problem t replaced
INSERT INTO t VALUES (4, 'Lima', 4);
# rows SELECT * FROM $NAME.t -> [["4", "Lima", "4"]]
