# only oceanbase
CREATE TABLE rounded (f FLOAT PRIMARY KEY, n INT);
CREATE TABLE short (f FLOAT(6,2) PRIMARY KEY, n INT);
INSERT INTO short VALUES (9999.99, 0), (0.1, 0);
# create
# problem rounded which OBBinlog rounds to 6 digits
# equal short
UPDATE short SET n = 1;
DELETE FROM short WHERE f < 1;
# equal short
