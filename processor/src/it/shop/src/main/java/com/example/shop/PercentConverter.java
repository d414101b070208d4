package com.example.shop;

import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Converter;

@Converter(autoApply = true)
class PercentConverter implements AttributeConverter<Percent, Integer> {
    @Override
    public Integer convertToDatabaseColumn(Percent percent) {
        return percent.value();
    }

    @Override
    public Percent convertToEntityAttribute(Integer value) {
        return new Percent(value);
    }
}
