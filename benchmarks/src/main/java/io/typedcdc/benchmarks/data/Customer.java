package io.typedcdc.benchmarks.data;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcKey;
import java.util.List;

/** The parent of a {@link Sale}. */
@CdcEntity(table = "customers")
public record Customer(
        @CdcKey int id, @CdcColumn(sqlType = "nvarchar(50)") String name) {
    public static final Shape<Customer> SHAPE = new Shape<>(
            CustomerCdc.TABLE,
            (row, first) -> new Customer(row.getInt(first), row.getString(first + 1)),
            customer -> List.of(customer.id, customer.name));
}
