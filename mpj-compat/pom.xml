<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.mpj</groupId>
    <artifactId>mpj-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>mpj-compat</artifactId>
  <packaging>pom</packaging>
  <name>MPJ older APIs</name>
  <description>The older Java APIs for MPI. Each has its own package mpi, so a program takes one of them</description>

  <modules>
    <module>mpijava</module>
    <module>openmpi</module>
  </modules>

  <dependencies>
    <dependency>
      <groupId>org.mpj</groupId>
      <artifactId>mpj-runtime</artifactId>
    </dependency>
  </dependencies>

  <build>
    <!-- bin/mpjrun finds the jars by these names. -->
    <finalName>${project.artifactId}</finalName>
    <pluginManagement>
      <plugins>
        <!-- Both APIs compile this folder's src with their own, so that each stays one jar. -->
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>build-helper-maven-plugin</artifactId>
          <executions>
            <execution>
              <id>shared-source</id>
              <goals>
                <goal>add-source</goal>
              </goals>
              <configuration>
                <sources>
                  <source>../src/main/java</source>
                </sources>
              </configuration>
            </execution>
            <execution>
              <id>shared-tests</id>
              <goals>
                <goal>add-test-source</goal>
              </goals>
              <configuration>
                <sources>
                  <source>../src/test/java</source>
                </sources>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
