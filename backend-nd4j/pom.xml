<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.neboa</groupId>
    <artifactId>neboa-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>neboa-backend-nd4j</artifactId>
  <description>The tensor port on ND4J, with fused CPU kernels</description>

  <properties>
    <float64.sources>${project.build.directory}/generated-sources/float64</float64.sources>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.neboa</groupId>
      <artifactId>neboa-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.nd4j</groupId>
      <artifactId>nd4j-native</artifactId>
      <version>${nd4j.version}</version>
    </dependency>
    <dependency>
      <groupId>org.nd4j</groupId>
      <artifactId>nd4j-native</artifactId>
      <version>${nd4j.version}</version>
      <classifier>${natives}</classifier>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>javacpp</artifactId>
      <version>${javacpp.version}</version>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>javacpp</artifactId>
      <version>${javacpp.version}</version>
      <classifier>${natives}</classifier>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>openblas</artifactId>
      <version>${openblas.version}</version>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>openblas</artifactId>
      <version>${openblas.version}</version>
      <classifier>${natives}</classifier>
    </dependency>
    <dependency>
      <groupId>org.neboa</groupId>
      <artifactId>neboa-api</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!--
        Java has no generics over float and double, so each VectorDouble class is generated from
        the VectorFloat class of the same name.
      -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>generate-float64-loops</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <copy todir="${float64.sources}" encoding="UTF-8">
                  <fileset dir="${project.build.sourceDirectory}" includes="**/VectorFloat*.java"/>
                  <regexpmapper from="(.*)VectorFloat(.*)" to="\1VectorDouble\2"/>
                  <filterchain>
                    <replacestring from="float" to="double"/>
                    <replacestring from="Float" to="Double"/>
                    <replaceregex pattern="Int(Vector|Bits|s\()" replace="Long\1" flags="g"/>
                  </filterchain>
                </copy>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <!--
          The Vector API's incubator warning cannot be silenced, so the classes that use it are
          compiled separately, and the rest still fails on any warning.
        -->
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <excludes>
                <exclude>**/Vector*.java</exclude>
              </excludes>
            </configuration>
          </execution>
          <execution>
            <id>vector-compile</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <compileSourceRoots>
                <root>${project.build.sourceDirectory}</root>
                <root>${float64.sources}</root>
              </compileSourceRoots>
              <includes>
                <include>**/Vector*.java</include>
              </includes>
              <compilerArgs combine.children="append">
                <arg>--add-modules=jdk.incubator.vector</arg>
              </compilerArgs>
              <failOnWarning>false</failOnWarning>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
