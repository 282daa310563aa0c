package io.oceanid.types.select;

/**
 * How a prepared statement sends the cells of one result column.
 *
 * @param width the bytes of every cell; 0 if each begins with its length
 */
public record CellForm(Kind kind, int width) {
    public enum Kind {
        SIGNED,
        UNSIGNED,
        DOUBLE,
        DATE,
        DATETIME,
        TIME,
        /** The same bytes as a plain query gives. */
        BYTES,
        /** A type that no encoder reads. Its width is not known. */
        OTHER
    }
}
