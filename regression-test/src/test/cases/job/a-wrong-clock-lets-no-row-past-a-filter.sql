# only mariadb
CREATE TABLE t (id INT PRIMARY KEY, state ENUM('public', 'secret'));
# remember-position
SET timestamp = UNIX_TIMESTAMP() + 3600;
INSERT INTO t VALUES (1, 'secret');
SET timestamp = DEFAULT;
ALTER TABLE t MODIFY state ENUM('secret', 'public');
# create {"offset": "$POSITION", "table.t.where": "state = 'public'", "schema_change_behavior": "pause"}
# problem t schema_change_behavior is pause
# now SELECT COUNT(*) FROM $NAME.t -> [["0"]]
