CREATE TABLE slow (id INT PRIMARY KEY, v INT);
CREATE TABLE quick (id INT PRIMARY KEY, v INT);
# create {"check_interval": "off"}
# streaming
# hold slow
INSERT INTO slow SELECT n, 1 FROM $NUMBERS;
# held
UPDATE slow SET v = 2 WHERE id > 100;
INSERT INTO quick VALUES (1, 1);
ALTER TABLE quick ADD COLUMN w INT;
DELETE FROM slow WHERE id > 900;
INSERT INTO quick VALUES (2, 2, 2);
# wait quick
# now SELECT COUNT(*), MAX(w), (SELECT COUNT(*) FROM slow) FROM quick -> [["2", "2", "0"]]
-- The TRUNCATE has to wait for the held load.
TRUNCATE slow;
INSERT INTO slow VALUES (1, 3);
INSERT INTO quick VALUES (3, 3, 3);
# wait quick
# release
# wait
# now SELECT id, v FROM slow -> [["1", "3"]]
# logged Job $NAME: A further binlog reader starts
# now SELECT FailedTaskCount FROM jobs('type' = 'insert') WHERE Name = '$NAME' -> [["0"]]
# equal
