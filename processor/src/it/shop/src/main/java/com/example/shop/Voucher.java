package com.example.shop;

import io.typedcdc.CdcEntity;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.NoArgsConstructor;

/** Nothing but handles can fill it. */
@CdcEntity
@Entity
@Getter
@NoArgsConstructor(access = AccessLevel.PRIVATE, force = true)
class Voucher {
    @Id
    private Long id;

    private final Percent discount;
}
