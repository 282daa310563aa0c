package io.oceanid.cdc.state;

/**
 * Something that a person should know about a feed.
 *
 * @param cause sentences that name the table and what was found
 * @param remedy sentences that give the next step; empty if the cause, as a server worded it, gives that already
 */
public record Problem(Kind kind, String cause, String remedy) {
    /** What the problem does to its feed, and what ends it. */
    public enum Kind {
        /** Doris may differ from the source. The feed goes on, and a check or a rebuild ends it. */
        DIFFERS,
        /** PAUSE JOB named the table. */
        PAUSED_BY_USER,
        /** The job needs a person's consent, which RESUME JOB gives. */
        QUESTION,
        /** Doris rejected a row. RESUME JOB tries again. */
        ROW_REJECTED,
        /** A step failed in a way that waiting does not cure. RESUME JOB tries again. */
        FAILED,
        /** The binlog cannot bring the table any further, so RESUME JOB copies it anew. */
        NEEDS_COPY,
        /** The source table is locked, or was changed under a read. The job tries again by itself. */
        SOURCE_BUSY,
        /** Doris is slow to change or load the table. The job goes on when that ends. */
        DORIS_BUSY;

        public boolean pauses() {
            return this != DIFFERS;
        }

        /** Whether the feed stays paused until RESUME JOB. */
        public boolean needsPerson() {
            return pauses() && this != SOURCE_BUSY && this != DORIS_BUSY;
        }
    }

    public String message() {
        return remedy.isEmpty() ? cause : cause + " " + remedy;
    }
}
