package io.typedcdc.connect;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcKey;

@CdcEntity(table = "Items")
record Item(
        @CdcKey int id, @CdcColumn(sqlType = "nvarchar(20)") String name) {}
