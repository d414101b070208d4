package io.typedcdc;

/** Whether a {@link TimeWindow} can be read, as {@link ChangeReader#readiness} tells it. */
public enum Readiness {
    /** Capture has not passed the window's end. */
    NOT_YET,
    /** The window starts before the oldest change that the server still has, so changes may be missing. */
    START_TOO_EARLY,
    /** The server has all changes of the window. */
    READY,
    /** The window can be read, but has no start, so it gives only the changes that the server still has. */
    FIRST_LOAD,
    /** Capture did not pass the window's end in the time allowed. */
    TIMED_OUT
}
