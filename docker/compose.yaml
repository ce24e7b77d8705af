#   docker compose up                              one server, on the sample world
#   OVERLAND_DATA=/srv/alps docker compose up      on a folder that holds a world.toml
#   docker compose --profile replicas up           OVERLAND_REPLICAS servers behind HAProxy
#
# docs/deploying.md explains each setting.

x-server: &server
  image: overland
  build:
    context: ..
    dockerfile: docker/Dockerfile
    args:
      BASE_IMAGE: ${OVERLAND_BASE_IMAGE:-debian:12-slim}
  environment:
    OVERLAND_WORLD: /data/world.toml
  volumes:
    - ${OVERLAND_DATA:-./sample}:/data:ro
  # The server reads its container's limit, and plans within three quarters of it.
  mem_limit: ${OVERLAND_MEMORY:-4g}
  memswap_limit: ${OVERLAND_MEMORY:-4g}
  tmpfs:
    - /tmp

x-service: &service
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Each call logs a line, and Docker would keep them all.
  logging:
    driver: json-file
    options: {max-size: 50m, max-file: "5"}

x-ports: &ports
  - ${OVERLAND_BIND:-127.0.0.1}:${OVERLAND_GRPC_PORT:-50051}:50051
  - ${OVERLAND_BIND:-127.0.0.1}:${OVERLAND_HTTP_PORT:-8080}:8080

services:
  overland:
    <<: [*server, *service]
    profiles: [single]
    ports: *ports

  replica:
    <<: [*server, *service]
    profiles: [replicas]
    deploy:
      replicas: ${OVERLAND_REPLICAS:-2}

  balancer:
    <<: *service
    profiles: [replicas]
    image: haproxy:2.6
    depends_on: [replica]
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    mem_limit: 512m
    memswap_limit: 512m
    ports: *ports
