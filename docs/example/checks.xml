<?xml version="1.0" encoding="UTF-8"?>
<!-- Puts this example through neboa's own formatter, linter and nullness checks. A plug-in needs only pom.xml. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.neboa</groupId>
    <artifactId>neboa-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>example-checks</artifactId>

  <dependencies>
    <dependency>
      <groupId>org.neboa</groupId>
      <artifactId>neboa-domain</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <directory>target/checks</directory>
  </build>
</project>
