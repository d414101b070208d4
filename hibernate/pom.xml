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

  <artifactId>typed-cdc-hibernate-tests</artifactId>
  <packaging>pom</packaging>
  <description>Compares typed-cdc with Hibernate; never published</description>

  <!-- Both compile and run the tests in src, because generated names depend on the version of Hibernate. -->
  <modules>
    <module>boot3</module>
    <module>boot4</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <cdc.test.server>false</cdc.test.server>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.typedcdc</groupId>
      <artifactId>typed-cdc-runtime</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Listed so that the reactor builds it before the compiler plugin looks for it. -->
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
    <!-- For its three engines. -->
    <dependency>
      <groupId>io.typedcdc</groupId>
      <artifactId>typed-cdc-contract</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers-mssqlserver</artifactId>
      <version>2.0.5</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>${project.basedir}/../src/test/java</testSourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>io.typedcdc</groupId>
              <artifactId>typed-cdc-processor</artifactId>
              <version>${project.version}</version>
            </path>
          </annotationProcessorPaths>
          <compilerArgs combine.children="append">
            <arg>-Atypedcdc.naming=SPRING_BOOT</arg>
            <!-- Spring's classes have annotations from libraries that it does not bring. -->
            <arg>-Xlint:-classfile</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- A zone with an offset and with summer time, in which a mix-up with UTC shows. -->
          <argLine>-Duser.timezone=America/New_York -XX:TieredStopAtLevel=1</argLine>
          <systemPropertyVariables>
            <cdc.test.server>${cdc.test.server}</cdc.test.server>
            <org.jboss.logging.provider>slf4j</org.jboss.logging.provider>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- As in the contract module. -->
      <id>server</id>
      <properties>
        <cdc.test.server>true</cdc.test.server>
      </properties>
    </profile>
  </profiles>
</project>
