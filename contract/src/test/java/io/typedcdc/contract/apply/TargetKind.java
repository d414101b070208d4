package io.typedcdc.contract.apply;

/** The databases that a sync can write to. */
public enum TargetKind {
    /** A second database on the engine under test. */
    SQL_SERVER,
    H2,
    POSTGRES,
    MARIADB
}
