package io.typedcdc.contract.modes;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcKey;

/** Its table has a further column, which it does not map. */
@CdcEntity(table = "part")
record Part(
        @CdcKey int id, @CdcColumn(sqlType = "nvarchar(40)") String name, Integer qty) {
    static final String DDL = "CREATE TABLE part (id int PRIMARY KEY, name nvarchar(40), qty int, unmapped int)";
}
