<!-- An SLF4J before 2.0.9 ignores slf4j.provider, and starts Logback itself. Its defaults would print debug lines on standard output. -->
<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>rank %replace(%property{org.mpj.rank}){'null', '0'} %level %logger: %message%n</pattern>
    </encoder>
  </appender>
  <root level="${mpj.log.level:-warn}">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
