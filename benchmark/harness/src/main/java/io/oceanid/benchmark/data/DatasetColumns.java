package io.oceanid.benchmark.data;

/** The columns of a generated table. Each value is an expression of the row's number, so every run has the same rows. */
enum DatasetColumns {
    MIXED("""
            id BIGINT PRIMARY KEY, customer INT NOT NULL, quantity SMALLINT NOT NULL, flags TINYINT NOT NULL,
            amount DECIMAL(12,2) NOT NULL, score DOUBLE, status ENUM('new','paid','shipped','returned') NOT NULL,
            name VARCHAR(40) NOT NULL, note VARCHAR(255), due DATE NOT NULL, created DATETIME(6) NOT NULL,
            updated TIMESTAMP NULL""", """
            #, # * 7919 % 1000003, # % 500, # % 128,
            # * 104729 % 99999989 / 100, # * 7919 % 1000003 / 7e0, 1 + # % 4,
            CONCAT(ELT(1 + # % 3, 'Zoë ', 'customer ', '客户 '), # * 31 % 100000),
            IF(# % 20 = 0, NULL, CONCAT('Order ', HEX(# * 2654435761), SUBSTRING(
                ' was packed in München and goes to 杭州 by the "express" route; leave it with the neighbour if out',
                1, 50 + # % 48))),
            DATE'2020-01-01' + INTERVAL # % 2000 DAY,
            TIMESTAMP'2020-01-01 00:00:00' + INTERVAL # * 7 SECOND + INTERVAL # * 3 MICROSECOND,
            TIMESTAMP'2024-01-01 00:00:00' + INTERVAL # * 3 SECOND"""),
    WIDE("id BIGINT PRIMARY KEY, body MEDIUMTEXT NOT NULL", "#, REPEAT(CONCAT(SHA1(#), ' \"größe\"\\n'), 20000)");

    final String definitions;
    final String values;

    DatasetColumns(String definitions, String values) {
        this.definitions = definitions;
        this.values = values;
    }

    String create(String table) {
        return "CREATE TABLE " + table + " (" + definitions + ")";
    }

    String insertOne(String table, String number) {
        return "INSERT INTO " + table + " VALUES (" + values.replace("#", number) + ")";
    }

    /** Inserts rows numbered from the sequence table's {@code seq}. A WHERE clause may follow. */
    String insertRange(String table, long first, long last) {
        return "INSERT INTO " + table + " SELECT " + values.replace("#", "seq") + " FROM seq_" + first + "_to_" + last;
    }

    /** Fills a table on OceanBase, where the stand-in's triggers would make a plain INSERT very slow. */
    String directLoad(String table, long rows) {
        return "INSERT /*+ append enable_parallel_dml parallel(2) */ INTO " + table + " SELECT "
                + values.replace("#", "seq") + " FROM (SELECT ROW_NUMBER() OVER () AS seq FROM TABLE(GENERATOR(" + rows
                + "))) numbers";
    }
}
