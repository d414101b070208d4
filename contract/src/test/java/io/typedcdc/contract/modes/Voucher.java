package io.typedcdc.contract.modes;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcKey;

/** Its key has several spellings. */
@CdcEntity(table = "voucher")
record Voucher(@CdcKey @CdcColumn(sqlType = "nvarchar(20)") String code, Integer qty) {
    static final String DDL = "CREATE TABLE voucher (code nvarchar(20) PRIMARY KEY, qty int)";
}
