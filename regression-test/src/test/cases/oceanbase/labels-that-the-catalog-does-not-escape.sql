# only oceanbase
CREATE TABLE t (id INT PRIMARY KEY, e ENUM('it''s', 'a\\b', 'c'), s SET('o''clock', 'b'), joined ENUM('a'',''b', 'c'));
CREATE TABLE used (id INT PRIMARY KEY, joined ENUM('a'',''b', 'the longest label'), cut SET('x\0y', 'z'));
INSERT INTO used VALUES (1, 2, 1);
# create
# streaming
INSERT INTO t VALUES (1, 1, 3, 1), (2, 2, 2, 2);
INSERT INTO used VALUES (2, 1, 3), (3, 2, 1);
# equal
# rows SELECT COUNT(*) FROM job_tables("job" = "$NAME") WHERE LastCheck LIKE 'rebuilt%' -> [["0"]]
