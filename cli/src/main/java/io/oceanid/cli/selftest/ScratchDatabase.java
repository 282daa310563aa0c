package io.oceanid.cli.selftest;

import java.io.IOException;
import java.util.List;

/** What it takes to claim a scratch database and to clear it again, on either side. */
interface ScratchDatabase {
    /** Its side and name, for messages. */
    String label();

    boolean exists() throws IOException;

    void create() throws IOException;

    /** Its tables and views. */
    List<String> tables() throws IOException;

    /** The names of everything in it. */
    List<String> contents() throws IOException;

    void dropTables(List<String> tables) throws IOException;

    void drop() throws IOException;
}
