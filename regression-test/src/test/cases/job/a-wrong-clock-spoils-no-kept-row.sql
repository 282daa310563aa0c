# only mariadb
CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT);
# remember-position
SET timestamp = UNIX_TIMESTAMP() + 3600;
INSERT INTO t VALUES (1, 10, 20), (2, 10, 20);
DELETE FROM t WHERE id = 1;
SET timestamp = DEFAULT;
ALTER TABLE t MODIFY b INT AFTER id;
# create {"offset": "$POSITION", "table.t.on_delete": "mark"}
# wait
# now SELECT id, a, b FROM $NAME.t ORDER BY id -> [["1", "10", "20"], ["2", "10", "20"]]
