-- No text is a valid default of both types, and Doris never changes a default, so this takes a rebuild.
CREATE TABLE t (id INT PRIMARY KEY);
INSERT INTO t VALUES (1);
# create
# streaming
ALTER TABLE t ADD d DATE DEFAULT '2020-01-02';
# equal
ALTER TABLE t MODIFY d DATETIME;
INSERT INTO t VALUES (2, '2021-03-04 05:06:07');
# equal
# healthy
