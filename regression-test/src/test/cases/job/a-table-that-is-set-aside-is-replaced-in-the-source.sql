CREATE TABLE slow (id INT PRIMARY KEY, v INT);
CREATE TABLE quick (id INT PRIMARY KEY, v INT);
# create {"check_interval": "off"}
# streaming
# hold slow
INSERT INTO slow SELECT n, 1 FROM $NUMBERS;
# held
DROP TABLE slow;
CREATE TABLE slow (id INT PRIMARY KEY, v INT);
INSERT INTO slow VALUES (1, 2);
INSERT INTO quick VALUES (1, 1);
# wait quick
# release
# equal
# healthy
