import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;

/** The job that Contrail replaces: it splits each line into text fields and passes the headers on, at least once. */
public class FlinkJob {
  static final List<String> FIELDS = List.of(
      "message_type", "transmission_type", "session_id", "aircraft_id", "hex_ident", "flight_id",
      "generated_date", "generated_time", "logged_date", "logged_time", "callsign", "altitude",
      "ground_speed", "track", "latitude", "longitude", "vertical_rate", "squawk",
      "alert", "emergency", "spi", "is_on_ground");

  public static void main(String[] args) throws Exception {
    String brokers = args[0], input = args[1], output = args[2];

    Configuration settings = new Configuration();
    settings.setString("parallelism.default", "1");
    settings.setString("pipeline.object-reuse", "true");
    settings.setString("execution.checkpointing.interval", "10 s");
    settings.setString("execution.checkpointing.mode", "AT_LEAST_ONCE");
    for (String key : List.of("rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host")) {
      settings.setString(key, "127.0.0.1");
    }
    TableEnvironment tables = TableEnvironment.create(settings);

    tables.executeSql("""
        CREATE TABLE raw_lines (line STRING, headers MAP<STRING, BYTES> METADATA) WITH (
          'connector' = 'kafka', 'properties.bootstrap.servers' = '%s', 'topic' = '%s',
          'properties.group.id' = '%s', 'scan.startup.mode' = 'earliest-offset', 'format' = 'raw')
        """.formatted(brokers, input, output));

    String columns = FIELDS.stream().map(name -> name + " STRING").collect(Collectors.joining(", "));
    tables.executeSql("""
        CREATE TABLE split_lines (%s, headers MAP<STRING, BYTES> METADATA) WITH (
          'connector' = 'kafka', 'properties.bootstrap.servers' = '%s', 'topic' = '%s',
          'key.format' = 'raw', 'key.fields' = 'hex_ident', 'value.format' = 'json',
          'properties.batch.size' = '524288', 'properties.linger.ms' = '50')
        """.formatted(columns, brokers, output));

    String fields = IntStream.range(0, FIELDS.size())
        .mapToObj(index -> "SPLIT_INDEX(line, ',', " + index + ")")
        .collect(Collectors.joining(", "));
    tables.executeSql("INSERT INTO split_lines SELECT " + fields + ", headers FROM raw_lines").await();
  }
}
