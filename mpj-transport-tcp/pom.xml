<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.mpj</groupId>
    <artifactId>mpj-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>mpj-transport-tcp</artifactId>
  <name>MPJ TCP transport</name>
  <description>Frames over Netty</description>

  <dependencies>
    <dependency>
      <groupId>org.mpj</groupId>
      <artifactId>mpj-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mpj</groupId>
      <artifactId>mpj-relocated</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
