# only oceanbase
CREATE TABLE model (id INT PRIMARY KEY, b INT);
ALTER TABLE model ADD COLUMN a INT AFTER id;
CREATE TABLE t LIKE model;
# create {"include_tables": "t"}
# streaming
INSERT INTO t (id, a, b) VALUES (1, 10, 20);
# rows SELECT a, b FROM $NAME.t -> [["10", "20"]]
