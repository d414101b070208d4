package io.typedcdc.kotlin

import io.typedcdc.CdcColumn
import io.typedcdc.CdcEntity
import io.typedcdc.CdcKey
import jakarta.persistence.Entity
import jakarta.persistence.Id
import java.math.BigDecimal

@CdcEntity
data class Customer(
    @CdcKey val id: Int,
    @CdcColumn(sqlType = "varchar(50)") val name: String,
    val note: String? = null,
    val isActive: Boolean,
)

/** Its id is final, and no constructor takes it. */
@CdcEntity
@Entity
data class Invoice(val total: BigDecimal) {
    @Id val id: Long? = null
}
