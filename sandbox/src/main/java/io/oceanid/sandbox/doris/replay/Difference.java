package io.oceanid.sandbox.doris.replay;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;

/**
 * The first place in which the stand-in's answer to a request is not the recorded one.
 *
 * @param line of the recording, from 1
 * @param place the part of the answer, such as "row 2, Type"
 */
public record Difference(int line, String request, Kind kind, String place, String recorded, String standIn) {
    private static final int WIDTH = 160;
    private static final int CONTEXT = 40;

    public enum Kind {
        /** One succeeded where the other failed. */
        OUTCOME,
        /** Both succeeded, with other columns, rows or values. */
        RESULT,
        /** Both failed, with another code or in other words. */
        ERROR
    }

    /** Three lines, with long texts cut to the part around the difference. */
    public String describe() {
        int from = Math.max(0, Strings.commonPrefix(recorded, standIn).length() - CONTEXT);
        return "line " + line + ", " + Ascii.toLowerCase(kind.name()) + (place.isEmpty() ? "" : " (" + place + ")")
                + ": " + excerpt(request, 0) + "\n  Doris:    " + excerpt(recorded, from) + "\n  stand-in: "
                + excerpt(standIn, from);
    }

    private static String excerpt(String text, int from) {
        int start = text.length() <= WIDTH ? 0 : from;
        return (start == 0 ? "" : "...") + Ascii.truncate(text.substring(start).replace("\n", "\\n"), WIDTH, "...");
    }
}
