CREATE TABLE `order$log` (id INT PRIMARY KEY);
CREATE TABLE `top10%` (id INT PRIMARY KEY);
CREATE TABLE `v1.0/in` (id INT PRIMARY KEY);
CREATE TABLE t (id INT PRIMARY KEY);
INSERT INTO `top10%` VALUES (1);
INSERT INTO `v1.0/in` VALUES (7);
# create {"table.v1.0/in.target_table": "renamed"}
# problem order$log "table.order$log.target_table"
# problem top10% "table.top10%.target_table"
CREATE TABLE `in/out` (id INT PRIMARY KEY);
CREATE TABLE `a\b` (id INT PRIMARY KEY);
INSERT INTO `in/out` VALUES (1);
# problem in/out target_table
# problem a\b target_table
INSERT INTO t VALUES (1);
# equal t
# rows SELECT id FROM $NAME.renamed -> [["7"]]
# rows SHOW TABLES FROM $NAME -> [["renamed"], ["t"]]
