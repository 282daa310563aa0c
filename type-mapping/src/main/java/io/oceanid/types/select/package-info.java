/** Turns the cells that a SELECT returns, as text or in binary, into JSON lines, with the same bytes as the binlog path gives. */
package io.oceanid.types.select;
