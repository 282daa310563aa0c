# only oceanbase
CREATE TABLE floats (id INT PRIMARY KEY);
CREATE TABLE charsets (id INT PRIMARY KEY) CHARSET gbk;
INSERT INTO floats VALUES (1);
# create
# streaming
ALTER TABLE floats ADD f FLOAT DEFAULT 1234567;
ALTER TABLE charsets ADD c VARCHAR(10), CHARSET utf8mb4;
INSERT INTO charsets VALUES (1, '汉字');
# equal
# rows SELECT TableName FROM job_tables("job" = "$NAME") WHERE LastCheck LIKE 'rebuilt%' -> [["floats"]]
