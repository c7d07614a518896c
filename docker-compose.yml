# Settings come from a file named .env beside this one. docs/operations.md says how to make it.
name: halfsplit

x-hardened: &hardened
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  logging: &logging
    driver: local # which rotates its files

x-halfsplit: &halfsplit
  <<: *hardened
  image: halfsplit:local
  pull_policy: never # It is built here. A registry's image of this name would be a stranger's.
  init: true
  tmpfs: [/tmp]
  stop_grace_period: 30s

x-database-settings: &database-settings
  HALFSPLIT_DATABASE_URL: postgresql://halfsplit@postgres:5432/halfsplit
  PGPASSWORD: ${POSTGRES_PASSWORD:?see docs/operations.md}
  HALFSPLIT_SECRET_KEY: ${HALFSPLIT_SECRET_KEY:?see docs/operations.md}

x-service-settings: &service-settings
  HALFSPLIT_SERVICE_TOKEN: ${HALFSPLIT_SERVICE_TOKEN:?see docs/operations.md}
  HALFSPLIT_METRICS_TOKEN: ${HALFSPLIT_METRICS_TOKEN:-} # without it there are no metrics
  HALFSPLIT_LOG_LEVEL: ${HALFSPLIT_LOG_LEVEL:-info}

x-probe: &probe
  interval: 10s
  timeout: 5s
  start_period: 60s

services:
  proxy:
    <<: *hardened
    image: caddy:2.11
    command: [caddy, run, --config, /etc/caddy/Caddyfile, --adapter, caddyfile]
    cap_add: [NET_BIND_SERVICE]
    environment:
      HALFSPLIT_HOST: ${HALFSPLIT_HOST:?the name or address that browsers use}
      HALFSPLIT_TLS: ${HALFSPLIT_TLS:?an email address for a public certificate, or internal}
      HALFSPLIT_UPSTREAM: api:8000
      HALFSPLIT_PROXY_DATA: /data
    ports: ["80:80", "443:443"]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    tmpfs: [/config]
    networks: [outside, front]

  api:
    <<: *halfsplit
    command: [serve, --only, api, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: [*database-settings, *service-settings]
      HALFSPLIT_ENGINE_URL: http://engine:8001
      HALFSPLIT_REPORTING_URL: http://reporting:8002
      HALFSPLIT_PUBLIC_URL: https://${HALFSPLIT_HOST:?the name or address that browsers use}
      HALFSPLIT_TRUSTED_PROXIES: "*" # The proxy is the only way in, and replaces these headers.
      HALFSPLIT_PRINT_SETUP_LINK: "false"
      HALFSPLIT_DRAIN_SECONDS: "2" # for the proxy to let go of its connections
      HALFSPLIT_CORS_ORIGINS: ${HALFSPLIT_CORS_ORIGINS:-}
      HALFSPLIT_OUTBOUND_ALLOW: ${HALFSPLIT_OUTBOUND_ALLOW:-}
    healthcheck:
      <<: *probe
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
    depends_on:
      migrate: { condition: service_completed_successfully }
      engine: { condition: service_healthy }
    networks: [front, services, database, connections]

  engine:
    <<: *halfsplit
    command: [serve, --only, engine, --host, 0.0.0.0, --port, "8001"]
    environment: *service-settings
    healthcheck:
      <<: *probe
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8001/readyz')"]
    networks: [services]

  reporting:
    <<: *halfsplit
    command: [serve, --only, reporting, --host, 0.0.0.0, --port, "8002"]
    environment: *service-settings
    healthcheck:
      <<: *probe
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8002/readyz')"]
    networks: [services]

  migrate:
    <<: *halfsplit
    build: .
    command: [migrate]
    restart: "no"
    environment: *database-settings
    depends_on:
      postgres: { condition: service_healthy }
    networks: [database]

  postgres:
    image: postgres:17
    # Otherwise its log would quote the statement and the row of each failure.
    command: [postgres, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic]
    environment:
      POSTGRES_USER: halfsplit
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see docs/operations.md}
    healthcheck:
      <<: *probe
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, halfsplit]
    volumes: ["database:/var/lib/postgresql/data"]
    shm_size: 256mb
    restart: unless-stopped
    stop_grace_period: 60s
    logging: *logging
    networks: [database]

networks:
  outside:
  connections: { internal: "${HALFSPLIT_ISOLATED:-true}" } # false lets the API call other systems
  front: { internal: true }
  services: { internal: true }
  database: { internal: true }

volumes:
  certificates:
  database:
