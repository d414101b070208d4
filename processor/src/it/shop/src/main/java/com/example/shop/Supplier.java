package com.example.shop;

import io.typedcdc.CdcEntity;
import io.typedcdc.CdcKey;
import lombok.Getter;
import lombok.Setter;
import lombok.experimental.Accessors;

@CdcEntity
@Getter
@Setter
class Supplier {
    @CdcKey
    @Accessors(fluent = true)
    private int id;

    @Accessors(chain = true)
    private int rating;
}
