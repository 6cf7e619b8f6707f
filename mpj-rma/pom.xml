<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.mpj</groupId>
    <artifactId>mpj-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>mpj-rma</artifactId>
  <name>MPJ windows</name>
  <description>One-sided windows</description>

  <dependencies>
    <dependency>
      <groupId>org.mpj</groupId>
      <artifactId>mpj-core</artifactId>
    </dependency>
  </dependencies>
</project>
