# only oceanbase
CREATE DATABASE $NAME_old;
CREATE DATABASE $NAME_new;
CREATE TABLE t (id INT PRIMARY KEY);
CREATE TABLE $NAME_new.t LIKE t;
INSERT INTO t VALUES (1);
INSERT INTO $NAME_new.t VALUES (2);
# create {"table_refresh_interval": "3600"}
# streaming
ALTER TABLE t RENAME TO $NAME_old.t;
ALTER TABLE $NAME_new.t RENAME TO $NAME.t;
# equal
