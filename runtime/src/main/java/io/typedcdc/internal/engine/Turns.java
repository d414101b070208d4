package io.typedcdc.internal.engine;

/** How an engine shares threads, memory and connections with others. Its defaults are those of one that has its own. */
public interface Turns {
    Turns OWN = new Turns() {};

    /** Whether others may be waiting for what this one has. If so, it keeps nothing between turns, and does nothing beside them. */
    default boolean areLimited() {
        return false;
    }

    /** Asks for the memory that pages and chunks take, until the turn ends. If it is refused, the step does nothing more. */
    default boolean mayWork() {
        return true;
    }

    /** Whether to end the cycle as soon as each of its stages has done a little. */
    default boolean isOver() {
        return false;
    }
}
