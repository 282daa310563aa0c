CREATE TABLE t (id INT PRIMARY KEY);
INSERT INTO t VALUES (1);
# create
# streaming
ALTER TABLE t ADD rate FLOAT DEFAULT 0.1;
# equal
# rows SELECT ScannedRows, LastCheck FROM job_tables("job"="$NAME") -> [["1", ""]]
