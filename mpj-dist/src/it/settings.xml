<?xml version="1.0" encoding="UTF-8"?>
<!-- The outside project takes its plugins from the developer's local repository where it can, to spare the downloads. -->
<settings>
  <mirrors>
    <!-- This keeps a mirror of "*" from replacing that repository. -->
    <mirror>
      <id>downloaded</id>
      <mirrorOf>downloaded</mirrorOf>
      <url>@localRepositoryUrl@</url>
    </mirror>
  </mirrors>
  <profiles>
    <profile>
      <id>downloaded</id>
      <repositories>
        <repository>
          <id>downloaded</id>
          <url>@localRepositoryUrl@</url>
          <releases>
            <checksumPolicy>ignore</checksumPolicy>
          </releases>
        </repository>
      </repositories>
      <pluginRepositories>
        <pluginRepository>
          <id>downloaded</id>
          <url>@localRepositoryUrl@</url>
          <releases>
            <checksumPolicy>ignore</checksumPolicy>
          </releases>
        </pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
  <activeProfiles>
    <activeProfile>downloaded</activeProfile>
  </activeProfiles>
</settings>
