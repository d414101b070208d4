<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.typedcdc</groupId>
    <artifactId>typed-cdc-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>typed-cdc-kotlin-tests</artifactId>
  <description>Kotlin entities through kapt; never published</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <kotlin.version>2.4.21</kotlin.version>
    <kotlin.compiler.daemon>false</kotlin.compiler.daemon>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.typedcdc</groupId>
      <artifactId>typed-cdc-runtime</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Listed so that the reactor builds it before kapt looks for it. -->
    <dependency>
      <groupId>io.typedcdc</groupId>
      <artifactId>typed-cdc-processor</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.typedcdc</groupId>
      <artifactId>typed-cdc-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>jakarta.persistence</groupId>
      <artifactId>jakarta.persistence-api</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.kotlin</groupId>
      <artifactId>kotlin-stdlib</artifactId>
      <version>${kotlin.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.jetbrains.kotlin</groupId>
        <artifactId>kotlin-maven-plugin</artifactId>
        <version>${kotlin.version}</version>
        <configuration>
          <jvmTarget>17</jvmTarget>
          <sourceDirs>
            <sourceDir>${project.basedir}/src/test/kotlin</sourceDir>
          </sourceDirs>
          <includeCompileClasspath>false</includeCompileClasspath>
          <annotationProcessorPaths>
            <annotationProcessorPath>
              <groupId>io.typedcdc</groupId>
              <artifactId>typed-cdc-processor</artifactId>
              <version>${project.version}</version>
            </annotationProcessorPath>
          </annotationProcessorPaths>
        </configuration>
        <executions>
          <execution>
            <phase>process-test-sources</phase>
            <goals>
              <goal>test-kapt</goal>
              <goal>test-compile</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
