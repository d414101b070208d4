package io.typedcdc.contract.apply;

/** A case with a PostgreSQL target. */
abstract class PostgresCase extends OneTargetCase {
    @Override
    final TargetKind kind() {
        return TargetKind.POSTGRES;
    }
}
