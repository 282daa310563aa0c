# only oceanbase
CREATE TABLE t (id INT PRIMARY KEY, v INT);
CREATE TABLE heap (id INT PRIMARY KEY, s STRING) ORGANIZATION HEAP;
CREATE MATERIALIZED VIEW LOG ON t WITH PRIMARY KEY (v) INCLUDING NEW VALUES;
CREATE MATERIALIZED VIEW mv (PRIMARY KEY (id)) AS SELECT id, v FROM t;
INSERT INTO heap VALUES (2, 'b'), (1, 'a');
# create
# streaming
ALTER TABLE heap ADD more STRING;
UPDATE heap SET s = 'c', more = 'é';
# equal t heap
# rows SELECT TableName FROM job_tables("job" = "$NAME") ORDER BY TableName -> [["heap"], ["t"]]
