<Configuration status="error">
  <Appenders>
    <Console name="stdout">
      <PatternLayout pattern="%d{HH:mm:ss.SSS} %-5level %logger{1} [%thread] %message%n" />
    </Console>
  </Appenders>
  <Loggers>
    <Root level="info">
      <AppenderRef ref="stdout" />
    </Root>
    <!-- These report every few seconds that nothing has changed. -->
    <Logger name="org.apache.druid.server.coordinator" level="warn" />
    <Logger name="org.apache.druid.metadata" level="warn" />
    <Logger name="org.apache.kafka.clients" level="warn" />
  </Loggers>
</Configuration>
