<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: importing this must not pin the versions of the parent's own dependencies. -->
  <groupId>io.typedcdc</groupId>
  <artifactId>typed-cdc-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>The versions of all typed-cdc artifacts</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.typedcdc</groupId>
        <artifactId>typed-cdc-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.typedcdc</groupId>
        <artifactId>typed-cdc-mysql</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.typedcdc</groupId>
        <artifactId>typed-cdc-processor</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.typedcdc</groupId>
        <artifactId>typed-cdc-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.typedcdc</groupId>
        <artifactId>typed-cdc-micrometer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.typedcdc</groupId>
        <artifactId>typed-cdc-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
