# only oceanbase
SET sql_mode = '';
CREATE TABLE t (id INT PRIMARY KEY, e ENUM('a', 'b'));
CREATE TABLE other (id INT PRIMARY KEY);
# create {"table_refresh_interval": "1"}
# streaming
INSERT INTO t VALUES (1, 'no label');
# equal
# streaming
INSERT INTO t VALUES (2, 'no label');
# problem t is stopped: its rows in the binlog cannot be read, even after a rebuild
# pause
# resume
CREATE TABLE found_by_a_refresh (id INT PRIMARY KEY);
INSERT INTO other VALUES (1);
# equal other found_by_a_refresh
# problem t is stopped
# run RESYNC JOB WHERE jobname = '$NAME' AND tablename = 't'
# equal
# streaming
INSERT INTO t VALUES (3, 'no label');
# equal
# streaming
INSERT INTO t VALUES (4, 'no label');
# problem t is stopped
ALTER TABLE t MODIFY e VARCHAR(8);
# equal
# healthy
