# only mariadb
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 10);
# remember-position
INSERT INTO t VALUES (2, 20);
# create {"offset": "$POSITION"}
# rows SELECT * FROM $NAME.t ORDER BY id -> [["2", "20"]]
ALTER TABLE t DROP COLUMN v;
INSERT INTO t VALUES (3);
# rows SELECT * FROM $NAME.t ORDER BY id -> [["2"], ["3"]]
# healthy
