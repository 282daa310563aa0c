CREATE TABLE big (id INT PRIMARY KEY, v INT);
CREATE TABLE small (id INT PRIMARY KEY);
# create {"snapshot_max_rows_per_second": "40", "snapshot_split_size": "50"}
# streaming
INSERT INTO big SELECT n, n FROM $NUMBERS;
ALTER TABLE big MODIFY v VARCHAR(20) NOT NULL;
# rows SELECT Phase FROM job_tables("job"="$NAME") WHERE TableName = 'big' -> [["REBUILD"]]
INSERT INTO small VALUES (1);
DELETE FROM big WHERE id < 500;
# equal small
# rows SELECT COUNT(*) FROM $NAME.big -> [["1000"]]
# equal
