# Contrail on Kafka and Druid, on one machine: `docker compose up`. See docs/operations.md.
# Kafka and Druid ask for no login here, so every port is published on loopback only.
name: contrail

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

x-healthcheck: &healthcheck
  interval: 10s
  timeout: 10s
  start_period: 3m

x-druid: &druid
  <<: *service
  image: apache/druid:33.0.0
  # Apache publishes this image for amd64 only; other processors run it under emulation.
  platform: linux/amd64
  networks: [druid]
  # The settings that the tested cluster has too.
  env_file: cluster/druid.env
  depends_on:
    zookeeper: { condition: service_healthy }
    postgres: { condition: service_healthy }

x-druid-environment:
  &druid-environment # The image's own configuration logs to a file in the container, which `docker compose logs` does not read.
  DRUID_LOG4J: >-
    <Configuration status="warn">
    <Appenders><Console name="stdout"><PatternLayout pattern="%d{ISO8601} %p [%t] %c{1} %m%n"/></Console></Appenders>
    <Loggers><Root level="info"><AppenderRef ref="stdout"/></Root></Loggers>
    </Configuration>
  # The image takes druid.host from the default route, which an internal network does not have: each service sets it.
  DRUID_SET_HOST_IP: 0
  DRUID_XMS: 256m
  DRUID_MAXDIRECTMEMORYSIZE: 1500m
  druid_extensions_loadList: '["druid-kafka-indexing-service","postgresql-metadata-storage"]'
  druid_zk_service_host: zookeeper
  druid_metadata_storage_type: postgresql
  druid_metadata_storage_connector_connectURI: jdbc:postgresql://postgres:5432/druid
  druid_metadata_storage_connector_user: druid
  druid_metadata_storage_connector_password: &postgres-password ${POSTGRES_PASSWORD:-druid}
  druid_storage_type: local
  druid_storage_storageDirectory: /opt/shared/segments
  druid_indexer_logs_type: file
  druid_indexer_logs_directory: /opt/shared/task-logs

x-contrail: &contrail
  <<: *service
  build: .

services:
  contrail:
    <<: *contrail
    environment:
      CONTRAIL_KAFKA: kafka:19092
      CONTRAIL_DRUID: http://router:8888
      # As on a loopback bind, which the published port is. The list of hosts keeps out DNS rebinding.
      CONTRAIL_ANONYMOUS: ${CONTRAIL_ANONYMOUS:-viewer}
      CONTRAIL_ALLOWED_HOSTS: ${CONTRAIL_ALLOWED_HOSTS:-contrail}
      # Passed on if they are set.
      CONTRAIL_OPERATOR_TOKEN:
      CONTRAIL_RETENTION:
      CONTRAIL_ROLL_UP_RETENTION:
    ports: ['127.0.0.1:4000:4000']
    networks: [default, druid]
    volumes: ['contrail:/data']
    stop_grace_period: 30s
    # The image's check reads /readyz, which fails until Druid has started.
    healthcheck: { start_period: 10m }
    # It waits for them by itself, and serves live data before Druid is up.
    depends_on: [kafka, router]

  simulator:
    <<: *contrail
    profiles: [demo]
    command: [simulate, --kafka=kafka:19092, --aircraft=170, --receivers=5, --rate=0.25]
    healthcheck: { disable: true }
    # A service_healthy condition would abort `up` after a slow start. If it exits before Kafka is up, it is restarted.
    depends_on: [kafka]

  kafka:
    <<: *service
    image: apache/kafka:4.4.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      KAFKA_LISTENERS: HOST://:9092,CONTAINERS://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,CONTAINERS://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,CONTAINERS:PLAINTEXT,CONTROLLER:PLAINTEXT
      # The internal topics expect three brokers.
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_MIN_ISR: 1
      # There is no replica, so each batch is fsynced before it is acknowledged. Otherwise a power loss truncates the
      # log, and offsets that the transform and Druid have stored are assigned again to other records.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: 'false'
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    ports: ['127.0.0.1:9092:9092']
    networks: [default, druid]
    volumes: ['kafka:/var/lib/kafka/data']
    healthcheck:
      <<: *healthcheck
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, 'kafka:19092']
      interval: 30s
      timeout: 30s

  zookeeper:
    <<: *service
    image: zookeeper:3.9
    networks: [druid]
    volumes: ['zookeeper:/data', 'zookeeper-log:/datalog']
    healthcheck:
      <<: *healthcheck
      test: [CMD, zkServer.sh, status]

  postgres:
    <<: *service
    # An existing volume needs the same major version, and the same Debian release for its collations.
    image: postgres:17-bookworm
    networks: [druid]
    environment:
      POSTGRES_USER: druid
      POSTGRES_PASSWORD: *postgres-password
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      <<: *healthcheck
      test: [CMD, pg_isready, --host=127.0.0.1, --username=druid]

  coordinator:
    <<: *druid
    command: [coordinator]
    environment: { <<: *druid-environment, druid_host: coordinator, DRUID_XMX: 768m }
    volumes: ['druid-shared:/opt/shared']
    healthcheck:
      <<: *healthcheck
      test: [CMD, wget, -qO/dev/null, 'http://127.0.0.1:8081/status/health']

  broker:
    <<: *druid
    command: [broker]
    environment: { <<: *druid-environment, druid_host: broker, DRUID_XMX: 1g }
    healthcheck:
      <<: *healthcheck
      test: [CMD, wget, -qO/dev/null, 'http://127.0.0.1:8082/druid/broker/v1/readiness']

  historical:
    <<: *druid
    command: [historical]
    environment: { <<: *druid-environment, druid_host: historical, DRUID_XMX: 1g }
    volumes: ['druid-shared:/opt/shared', 'historical:/opt/druid/var']
    healthcheck:
      <<: *healthcheck
      test: [CMD, wget, -qO/dev/null, 'http://127.0.0.1:8083/druid/historical/v1/readiness']

  indexer:
    <<: *druid
    command: [indexer]
    environment: { <<: *druid-environment, druid_host: indexer, DRUID_XMX: 3g }
    volumes: ['druid-shared:/opt/shared', 'indexer:/opt/druid/var']
    healthcheck:
      <<: *healthcheck
      test: [CMD, wget, -qO/dev/null, 'http://127.0.0.1:8091/status/health']

  # Druid's console, and the one URL that Contrail needs.
  router:
    <<: *druid
    command: [router]
    environment:
      <<: *druid-environment
      druid_host: router
      DRUID_XMX: 256m
      druid_router_managementProxy_enabled: 'true'
    healthcheck:
      <<: *healthcheck
      test: [CMD, wget, -qO/dev/null, 'http://127.0.0.1:8888/status/health']

  # Publishes the Router. Druid checks neither Host nor Origin, so without this proxy any web page open on this
  # machine could read receivers' locations by DNS rebinding, or terminate supervisors with a cross-site POST.
  druid-proxy:
    <<: *service
    image: nginx:1.30-alpine
    configs: [{ source: druid-proxy, target: /etc/nginx/conf.d/default.conf }]
    ports: ['127.0.0.1:8888:8888']
    networks: [default, druid]
    depends_on: [router]
    healthcheck:
      <<: *healthcheck
      test: [CMD, wget, -qO/dev/null, 'http://127.0.0.1:8888/status/health']

configs:
  druid-proxy:
    content: |
      server {
        listen 8888 default_server;
        return 403 "The Host header must be localhost or 127.0.0.1.\n";
      }
      server {
        listen 8888;
        server_name localhost 127.0.0.1 host.docker.internal;
        set $$origin $$http_origin;
        if ($$origin = "http://$$http_host") { set $$origin ""; }
        if ($$origin != "") { return 403 "The Origin header must be absent, or the console's own.\n"; }

        # With a variable, nginx queries Docker's DNS again when the Router's container is recreated.
        resolver 127.0.0.11 valid=10s;
        set $$router router:8888;
        location / {
          proxy_pass http://$$router;
          proxy_http_version 1.1;
          proxy_set_header Host $$http_host;
          proxy_buffering off;
          proxy_read_timeout 1h;
          client_max_body_size 0;
        }
      }

networks:
  # The host has no address in this network. On Linux it could otherwise reach each container's own address, and a
  # web page could bypass druid-proxy.
  druid:
    internal: true
    driver_opts:
      com.docker.network.bridge.inhibit_ipv4: 'true'

volumes:
  contrail:
  kafka:
  zookeeper:
  zookeeper-log:
  postgres:
  druid-shared:
  historical:
  indexer:
