# only mariadb
CREATE TABLE a (id INT PRIMARY KEY, state ENUM('new', 'paid'));
CREATE TABLE b (id INT PRIMARY KEY, state ENUM('paid', 'new'));
CREATE TABLE again (id INT PRIMARY KEY, state ENUM('new', 'paid'));
# remember-position
SET timestamp = UNIX_TIMESTAMP() + 3600;
INSERT INTO a VALUES (1, 'paid');
INSERT INTO b VALUES (2, 'paid');
INSERT INTO again VALUES (3, 'paid');
SET timestamp = DEFAULT;
RENAME TABLE a TO c, b TO a, c TO b;
DROP TABLE again;
CREATE TABLE again (id INT PRIMARY KEY, state ENUM('paid', 'new'));
INSERT INTO again VALUES (4, 'paid');
CREATE TABLE late (id INT PRIMARY KEY, v INT);
INSERT INTO late VALUES (5, 5);
# create {"offset": "$POSITION"}
# equal
# healthy
