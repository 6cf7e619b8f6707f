<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.mpj</groupId>
    <artifactId>mpj-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>mpj-runtime</artifactId>
  <name>MPJ runtime</name>
  <description>Starts and wires jobs. The one dependency that a program needs</description>

  <dependencies>
    <dependency>
      <groupId>org.mpj</groupId>
      <artifactId>mpj-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mpj</groupId>
      <artifactId>mpj-transport-tcp</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mpj</groupId>
      <artifactId>mpj-transport-shm</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mpj</groupId>
      <artifactId>mpj-collectives</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mpj</groupId>
      <artifactId>mpj-topology</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mpj</groupId>
      <artifactId>mpj-rma</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mpj</groupId>
      <artifactId>mpj-resilience</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mpj</groupId>
      <artifactId>mpj-relocated</artifactId>
    </dependency>
    <!-- For the examples, which bin/mpjrun runs with target/lib. -->
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <scope>runtime</scope>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.15.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <!-- bin/mpjrun runs target/mpj-runtime.jar with target/lib. No name has a version, so no old jar can linger. -->
  <build>
    <finalName>${project.artifactId}</finalName>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- These tests spend much of their time waiting for other processes. -->
          <forkCount>2</forkCount>
        </configuration>
      </plugin>
      <!-- The copy would warn about each jar that it overwrites, and keep those that are no longer needed. -->
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <execution>
            <id>empty-lib</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>clean</goal>
            </goals>
            <configuration>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset>
                  <directory>${project.build.directory}/lib</directory>
                </fileset>
              </filesets>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
              <stripVersion>true</stripVersion>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
