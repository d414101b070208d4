package com.example.shop;

record Percent(int value) {}
