<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>org.example</groupId>
  <artifactId>example-families</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <neboa.version>0.1.0-SNAPSHOT</neboa.version>
    <argLine>--add-modules jdk.incubator.vector</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.neboa</groupId>
      <artifactId>neboa-domain</artifactId>
      <version>${neboa.version}</version>
      <scope>provided</scope>
    </dependency>

    <!-- The contract suite, and the backends that it runs on. -->
    <dependency>
      <groupId>org.neboa</groupId>
      <artifactId>neboa-api</artifactId>
      <version>${neboa.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.neboa</groupId>
      <artifactId>neboa-domain</artifactId>
      <version>${neboa.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.neboa</groupId>
      <artifactId>neboa-experiments</artifactId>
      <version>${neboa.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.neboa</groupId>
      <artifactId>neboa-backend-nd4j</artifactId>
      <version>${neboa.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.neboa</groupId>
      <artifactId>neboa-backend-tensorflow</artifactId>
      <version>${neboa.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.4</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
      </plugin>
    </plugins>
  </build>
</project>
