CREATE TABLE t (id INT PRIMARY KEY);
# create
# streaming
# pause
# run CREATE TABLE $NAME.copy LIKE $NAME.t
# run ALTER TABLE $NAME.t REPLACE WITH TABLE copy PROPERTIES ('swap' = 'false')
# resume
# problem t replaced
# rows SELECT Owned FROM job_tables("job"="$NAME") -> [["false"]]
