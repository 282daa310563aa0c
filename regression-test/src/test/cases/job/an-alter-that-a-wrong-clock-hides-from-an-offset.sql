# only mariadb
CREATE TABLE t (id INT PRIMARY KEY, state ENUM('new', 'paid'));
INSERT INTO t VALUES (1, 'new');
# remember-position
SET timestamp = UNIX_TIMESTAMP() + 3600;
INSERT INTO t VALUES (2, 'paid');
SET timestamp = DEFAULT;
ALTER TABLE t MODIFY state ENUM('paid', 'new');
# create {"offset": "$POSITION"}
# equal
# healthy
