<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.mpj</groupId>
    <artifactId>mpj-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>mpj-relocated</artifactId>
  <name>MPJ relocated libraries</name>
  <description>Netty, picocli, Logback and ASM in packages of MPJ's own, so that a program may bring any other version</description>

  <properties>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <relocated.jar>${project.build.directory}/relocated.jar</relocated.jar>
  </properties>

  <!-- To use more of Netty, add its artifact here and export its packages in module-info.java.
       An optional dependency does not reach the modules and programs that depend on this one. -->
  <dependencies>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-handler</artifactId>
      <version>${netty.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>9.11.1</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
  </dependencies>

  <!-- The relocated classes go to target/classes before the compiler runs. So the other modules compile and test
       against the classes that are shipped, also in a build that stops before "package". -->
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <phase>generate-resources</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${relocated.jar}</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>io.netty:*</include>
                  <include>info.picocli:*</include>
                  <include>ch.qos.logback:*</include>
                  <include>org.ow2.asm:*</include>
                </includes>
                <excludes>
                  <exclude>org.mpj:*</exclude>
                </excludes>
              </artifactSet>
              <!-- The metadata and services name the original classes, and would affect a program's own Netty. -->
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/**</exclude>
                    <exclude>module-info.class</exclude>
                  </excludes>
                </filter>
              </filters>
              <!-- This renames the system properties too, so a program's -Dio.netty.* do not reach this copy. -->
              <relocations>
                <relocation>
                  <pattern>io.netty</pattern>
                  <shadedPattern>org.mpj.internal.io.netty</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>picocli</pattern>
                  <shadedPattern>org.mpj.internal.picocli</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>ch.qos.logback</pattern>
                  <shadedPattern>org.mpj.internal.ch.qos.logback</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.objectweb.asm</pattern>
                  <shadedPattern>org.mpj.internal.asm</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Maven Central demands a Javadoc jar. This module has no API, so its jar holds the notice. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>javadoc</id>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>javadoc</classifier>
              <classesDirectory>${project.basedir}/src/main/resources</classesDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <phase>process-resources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <delete dir="${project.build.outputDirectory}/org"/>
                <unzip src="${relocated.jar}" dest="${project.build.outputDirectory}"/>
                <copy file="${project.basedir}/../LICENSE" tofile="${project.build.outputDirectory}/META-INF/LICENSE.txt"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
