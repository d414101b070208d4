module com.example.shop {
    requires transitive io.typedcdc;
    requires static transitive org.jspecify;
    requires jakarta.persistence;
    requires static lombok;
    requires static java.compiler; // for AutoValue
    requires static auto.value.annotations;

    exports com.example.shop;
}
