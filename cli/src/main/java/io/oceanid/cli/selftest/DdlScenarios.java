package io.oceanid.cli.selftest;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.List;

/** Each kind of DDL, with writes directly before and after it. */
final class DdlScenarios {
    private static final String RANGES = """
            CREATE TABLE {t} (id INT PRIMARY KEY, n INT) PARTITION BY RANGE (id) \
            (PARTITION p0 VALUES LESS THAN (10), PARTITION p1 VALUES LESS THAN (20))
            INSERT INTO {t} VALUES (1, 0), (2, 0), (11, 0)
            """;

    private static final String PLAIN = """
            CREATE TABLE {t} (id INT PRIMARY KEY, n INT)
            INSERT INTO {t} VALUES (1, 0), (2, 0)
            """;

    private DdlScenarios() {}

    static List<Scenario> all() {
        return ImmutableList.copyOf(Iterables.concat(columns(), types(), tables(), partitions()));
    }

    private static List<Scenario> columns() {
        return List.of(
                alter("ADD COLUMN", "INT", "5", "ADD c INT", "5, 6"),
                alter("ADD COLUMN in the middle", "INT", "5", "ADD c INT DEFAULT 4 AFTER n", "6, 5"),
                alter("ADD COLUMN, NOT NULL", "INT", "5", "ADD c INT NOT NULL, ADD d VARCHAR(9) NOT NULL", "5, 6, 'a'"),
                alter(
                        "ADD COLUMN, quotes in the default",
                        "INT",
                        "5",
                        "ADD c VARCHAR(20) DEFAULT 'it''s \"a\\\\b\"'",
                        "5, 'a'"),
                // Doris refuses the first default as it is written, and OceanBase rounds the second in old rows.
                alter(
                        "ADD COLUMN, FLOAT defaults",
                        "INT",
                        "5",
                        "ADD c FLOAT DEFAULT 0.1, ADD d FLOAT DEFAULT 1234567",
                        "5, 1, 2"),
                alter(
                        "ADD COLUMN, default of now",
                        "INT",
                        "5",
                        "ADD c DATETIME DEFAULT CURRENT_TIMESTAMP",
                        "5, DEFAULT"),
                alter("ADD COLUMN, generated", "INT", "5", "ADD c INT AS (v + id) VIRTUAL", "5, DEFAULT"),
                alter("DROP COLUMN", "INT, c INT", "5, 6", "DROP COLUMN v", "7"),
                alter("RENAME COLUMN", "INT", "5", "CHANGE v w INT", "6"),
                alter("move a column", "INT, c INT", "5, 6", "MODIFY c INT AFTER n", "7, 8"),
                alter("new default and comment", "INT", "5", "MODIFY v INT DEFAULT 9 COMMENT 'changed'", "DEFAULT"),
                alter("ADD INDEX", "INT", "5", "ADD INDEX by_v (v)", "6"),
                ddl("drop a column and add it again", PLAIN + "ALTER TABLE {t} ADD v INT DEFAULT 5", """
                        ALTER TABLE {t} DROP COLUMN v
                        ALTER TABLE {t} ADD v INT
                        INSERT INTO {t} VALUES (3, 0, 6)
                        """),
                // The column takes the table's new charset in MySQL, and its old one in OceanBase.
                ddl("ADD COLUMN with a new table charset", """
                        CREATE TABLE {t} (id INT PRIMARY KEY, n INT) CHARSET gbk
                        INSERT INTO {t} VALUES (1, 0)
                        """, """
                        ALTER TABLE {t} ADD v VARCHAR(9), CHARSET utf8mb4
                        INSERT INTO {t} VALUES (2, 0, '汉字')
                        """));
    }

    private static List<Scenario> types() {
        return List.of(
                retype("INT", "-5", "BIGINT", "9223372036854775807"),
                retype("BIGINT", "5", "SMALLINT UNSIGNED", "65535"),
                retype("INT", "5", "VARCHAR(20)", "'a'"),
                retype("DECIMAL(5,2)", "1.25", "DECIMAL(12,4)", "12345678.1234"),
                retype("DECIMAL(5,2)", "1.25", "DECIMAL(5,1)", "1.5"),
                retype("FLOAT", "0.1", "DOUBLE", "0.1"),
                retype("DATE DEFAULT '2024-01-01'", "'2024-02-29'", "DATETIME(3)", "'2024-02-29 01:02:03.004'"),
                retype("VARCHAR(5)", "'é'", "VARCHAR(500)", "REPEAT('汉', 500)"),
                retype("VARCHAR(5)", "'é'", "TEXT", "REPEAT('汉', 5000)"),
                retype("ENUM('a','b')", "'b'", "ENUM('a','b','c')", "'c'"),
                retype("ENUM('a','b')", "'b'", "ENUM('b','a')", "'a'"),
                ddl("CONVERT TO CHARACTER SET", """
                        CREATE TABLE {t} (id INT PRIMARY KEY, n INT, v VARCHAR(9)) CHARSET gbk
                        INSERT INTO {t} VALUES (1, 0, '汉')
                        """, """
                        ALTER TABLE {t} CONVERT TO CHARACTER SET utf8mb4
                        INSERT INTO {t} VALUES (2, 0, '汉😀')
                        """),
                alter("new primary key", "INT NOT NULL", "5", "DROP PRIMARY KEY, ADD PRIMARY KEY (v, id)", "6"));
    }

    private static List<Scenario> tables() {
        return List.of(
                ddl("CREATE TABLE", "", PLAIN),
                // OceanBase's catalog lists such a copy's columns in the order in which they were added.
                ddl("CREATE TABLE LIKE", PLAIN + "ALTER TABLE {t} ADD v INT AFTER id", """
                        CREATE TABLE {t}_copy LIKE {t}
                        INSERT INTO {t}_copy (id, v, n) VALUES (1, 10, 20)
                        """),
                ddl(
                        "CREATE TABLE SELECT",
                        PLAIN,
                        "CREATE TABLE {t}_copy (id INT PRIMARY KEY, n INT) SELECT * FROM {t}"),
                ddl("TRUNCATE", PLAIN, """
                        INSERT INTO {t} VALUES (3, 0)
                        TRUNCATE TABLE {t}
                        INSERT INTO {t} VALUES (4, 0)
                        """),
                ddl("RENAME TABLE", PLAIN, """
                        RENAME TABLE {t} TO {t}_renamed
                        INSERT INTO {t}_renamed VALUES (3, 0)
                        """),
                ddl("swap in a copy", PLAIN, """
                        CREATE TABLE _{t}_gho (id INT PRIMARY KEY, n INT, v INT)
                        INSERT INTO _{t}_gho SELECT id, n, id * 10 FROM {t}
                        RENAME TABLE {t} TO _{t}_del, _{t}_gho TO {t}
                        DROP TABLE _{t}_del
                        INSERT INTO {t} VALUES (3, 0, 30)
                        """),
                ddl("DROP TABLE", PLAIN, "DROP TABLE {t}"),
                ddl("DROP TABLE, then CREATE", PLAIN, """
                        DROP TABLE {t}
                        CREATE TABLE {t} (id VARCHAR(9) PRIMARY KEY, n INT)
                        INSERT INTO {t} VALUES ('a', 0)
                        """),
                ddl("a foreign key's cascade", PLAIN + """
                        CREATE TABLE {t}_child (id INT PRIMARY KEY, n INT, parent INT, \
                        FOREIGN KEY (parent) REFERENCES {t} (id) ON DELETE CASCADE)
                        INSERT INTO {t}_child VALUES (1, 0, 1), (2, 0, 2)
                        """, "DELETE FROM {t} WHERE id = 1"),
                // OBBinlog has no event for either of these.
                ddl("INSERT OVERWRITE", PLAIN, "INSERT OVERWRITE {t} SELECT 3, 0")
                        .onOceanBase(),
                ddl("direct load", PLAIN, "INSERT /*+ append enable_parallel_dml parallel(2) */ INTO {t} SELECT 3, 0")
                        .onOceanBase());
    }

    private static List<Scenario> partitions() {
        return List.of(
                ddl("PARTITION BY", PLAIN, """
                        ALTER TABLE {t} PARTITION BY HASH (id) PARTITIONS 4
                        INSERT INTO {t} VALUES (3, 0)
                        """),
                ddl("ADD PARTITION", RANGES, """
                        ALTER TABLE {t} ADD PARTITION (PARTITION p2 VALUES LESS THAN (30))
                        INSERT INTO {t} VALUES (21, 0)
                        """),
                ddl("DROP PARTITION", RANGES, "ALTER TABLE {t} DROP PARTITION p0\nINSERT INTO {t} VALUES (3, 0)"),
                ddl(
                        "TRUNCATE PARTITION",
                        RANGES,
                        "ALTER TABLE {t} TRUNCATE PARTITION p0\nINSERT INTO {t} VALUES (3, 0)"),
                ddl(
                        "EXCHANGE PARTITION",
                        RANGES + """
                        CREATE TABLE {t}_staged (id INT PRIMARY KEY, n INT)
                        INSERT INTO {t}_staged VALUES (5, 0)
                        """,
                        "ALTER TABLE {t} EXCHANGE PARTITION p0 WITH TABLE {t}_staged /*!50700 WITHOUT VALIDATION */"));
    }

    private static Scenario ddl(String title, String setUp, String change) {
        return Scenario.of("DDL: " + title, setUp, change);
    }

    private static Scenario retype(String from, String before, String to, String after) {
        return alter(from + " to " + to, from, before, "MODIFY v " + to, after);
    }

    /**
     * @param type of the column {@code v}, which follows {@code id} and {@code n}
     * @param before the rest of a row in the old shape
     * @param after the rest of a row in the new shape
     */
    private static Scenario alter(String title, String type, String before, String clause, String after) {
        return ddl(
                title,
                "CREATE TABLE {t} (id INT PRIMARY KEY, n INT, v " + type + ") CHARSET utf8mb4\n" + insert(1, before),
                insert(2, before) + "ALTER TABLE {t} " + clause + "\n" + insert(3, after));
    }

    private static String insert(int id, String rest) {
        return "INSERT INTO {t} VALUES (" + id + ", 0, " + rest + ")\n";
    }
}
