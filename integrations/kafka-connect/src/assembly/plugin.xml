<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>plugin</id>
  <formats>
    <format>zip</format>
  </formats>
  <baseDirectory>typed-cdc-kafka-connect</baseDirectory>
  <files>
    <file>
      <source>../../LICENSE</source>
      <fileMode>0644</fileMode>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <fileMode>0644</fileMode>
      <!-- The processor's jar has its own copies of what it needs, and no target database is written. -->
      <includes>
        <include>io.typedcdc:typed-cdc-kafka-connect</include>
        <include>io.typedcdc:typed-cdc-runtime</include>
        <include>io.typedcdc:typed-cdc-tools-core</include>
        <include>io.typedcdc:typed-cdc-processor</include>
        <include>com.microsoft.sqlserver:mssql-jdbc</include>
      </includes>
    </dependencySet>
  </dependencySets>
</assembly>
