CREATE TABLE t (`a.b` INT PRIMARY KEY, `addr.city` VARCHAR(20));
INSERT INTO t VALUES (1, 'Oslo'), (2, 'Lima');
# create
# equal
DELETE FROM t WHERE `a.b` = 1;
INSERT INTO t VALUES (3, 'Pune');
# equal
