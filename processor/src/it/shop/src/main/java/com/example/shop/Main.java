package com.example.shop;

/** Loads the generated classes with the runtime. */
final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.out.println(PriceCdc.TABLE + " " + PriceCdc.TABLE.keyColumns());
        System.out.println(ProductCdc.TABLE + " " + ProductCdc.TABLE.columns());
        System.out.println(VoucherCdc.TABLE + " " + VoucherCdc.TABLE.columns());
    }
}
