CREATE TABLE t (id INT PRIMARY KEY, v INT);
# create
# streaming
INSERT INTO t VALUES (1, 1);
# equal
# run ALTER TABLE $NAME.t RENAME COLUMN v spare
# run ALTER TABLE $NAME.t RENAME COLUMN spare V
INSERT INTO t VALUES (2, 2);
ALTER TABLE t ADD w INT;
# problem t letter case
