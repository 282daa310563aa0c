CREATE TABLE slow (id INT PRIMARY KEY, v INT);
CREATE TABLE quick (id INT PRIMARY KEY, v INT);
# create {"check_interval": "off"}
# streaming
# hold slow
INSERT INTO slow SELECT n, 1 FROM $NUMBERS;
# held
UPDATE slow SET v = 2;
INSERT INTO quick VALUES (1, 1);
# wait quick
# pause
DELETE FROM slow WHERE id > 900;
# resume
# release
# wait
# equal
# healthy
