-- What Debezium needs of Babelfish beyond the contract suite's CDC fixture. For the PostgreSQL port; repeatable.

-- Babelfish has no MIN or MAX over binary, and would convert each value to a number.
CREATE OR REPLACE FUNCTION cdc_fixture.larger(a sys.bbf_binary, b sys.bbf_binary) RETURNS sys.bbf_binary
LANGUAGE sql IMMUTABLE STRICT
RETURN CASE WHEN a OPERATOR(sys.>) b THEN a ELSE b END;

CREATE OR REPLACE FUNCTION cdc_fixture.smaller(a sys.bbf_binary, b sys.bbf_binary) RETURNS sys.bbf_binary
LANGUAGE sql IMMUTABLE STRICT
RETURN CASE WHEN a OPERATOR(sys.<) b THEN a ELSE b END;

-- As binary, the result would reach the driver cut to one byte.
CREATE OR REPLACE FUNCTION cdc_fixture.whole(value sys.bbf_binary) RETURNS sys.bbf_varbinary
LANGUAGE sql IMMUTABLE STRICT
RETURN value;

CREATE OR REPLACE AGGREGATE sys.max(sys.bbf_binary) (
    SFUNC = cdc_fixture.larger, STYPE = sys.bbf_binary, FINALFUNC = cdc_fixture.whole);

CREATE OR REPLACE AGGREGATE sys.min(sys.bbf_binary) (
    SFUNC = cdc_fixture.smaller, STYPE = sys.bbf_binary, FINALFUNC = cdc_fixture.whole);

-- Debezium calls these two at its start, and makes do without a row from either.
CREATE OR REPLACE PROCEDURE sys.sp_cdc_help_change_data_capture() LANGUAGE pltsql AS $$
    SELECT 1 AS object_id WHERE 1 = 0
$$;

CREATE OR REPLACE PROCEDURE sys.sp_cdc_help_jobs() LANGUAGE pltsql AS $$
    SELECT 1 AS job_id WHERE 1 = 0
$$;
