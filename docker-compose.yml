# Three etcd members, two coordinators and any number of workers on one machine. See docs/operations.md.
#
#   docker compose up --detach --scale worker=4
#   export GRAPHEX_TOKEN=$(docker compose exec -T coordinator-1 cat /data/token)
#   graphex workers --coordinator localhost:7420,localhost:7421

x-service: &service
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: json-file, options: {max-size: 10m, max-file: "3"}}

x-etcd: &etcd
  <<: *service
  # Any image with etcd and etcdctl, 3.4 or later, on its PATH.
  image: ${ETCD_IMAGE:-rancher/mirrored-coreos-etcd:v3.5.18}
  entrypoint:
    - etcd
    - --data-dir=/var/lib/etcd/data
    - --listen-client-urls=http://0.0.0.0:2379
    - --listen-peer-urls=http://0.0.0.0:2380
    - --initial-cluster=etcd-1=http://etcd-1:2380,etcd-2=http://etcd-2:2380,etcd-3=http://etcd-3:2380
    - --pre-vote # A member that returns from a partition does not force an election.
    - --logger=zap
  networks: [records]
  healthcheck: {test: [CMD, etcdctl, endpoint, health], interval: 5s, timeout: 10s, retries: 12}

x-graphex: &graphex
  <<: *service
  build:
    context: .
    args: [GO_IMAGE, BASE_IMAGE]

x-coordinator: &coordinator
  <<: *graphex
  command: coordinator --listen :7420 --data /data --metrics :7490 --etcd http://etcd-1:2379,http://etcd-2:2379,http://etcd-3:2379
  volumes: ["data:/data"]
  networks: [records, work]
  depends_on:
    etcd-1: {condition: service_healthy}
    etcd-2: {condition: service_healthy}
    etcd-3: {condition: service_healthy}
  healthcheck:
    test: [CMD, graphex, health, --coordinator, "localhost:7420", --token-file, /data/worker-token]
    interval: 5s
    timeout: 10s
    retries: 12

services:
  etcd-1:
    <<: *etcd
    command: --name=etcd-1 --advertise-client-urls=http://etcd-1:2379 --initial-advertise-peer-urls=http://etcd-1:2380
    volumes: ["etcd-1:/var/lib/etcd"]
  etcd-2:
    <<: *etcd
    command: --name=etcd-2 --advertise-client-urls=http://etcd-2:2379 --initial-advertise-peer-urls=http://etcd-2:2380
    volumes: ["etcd-2:/var/lib/etcd"]
  etcd-3:
    <<: *etcd
    command: --name=etcd-3 --advertise-client-urls=http://etcd-3:2379 --initial-advertise-peer-urls=http://etcd-3:2380
    volumes: ["etcd-3:/var/lib/etcd"]

  coordinator-1:
    <<: *coordinator
    ports: ["127.0.0.1:${GRAPHEX_PORT_1:-7420}:7420"]
  coordinator-2:
    <<: *coordinator
    ports: ["127.0.0.1:${GRAPHEX_PORT_2:-7421}:7420"]

  # Copies out the workers' token, so that they see nothing else of the data. Run it again after a rotation.
  invite:
    <<: *graphex
    restart: "no"
    entrypoint: cp /data/worker-token /invitation/
    volumes: ["data:/data:ro", "invitation:/invitation"]
    network_mode: none
    depends_on:
      coordinator-1: {condition: service_healthy}

  worker:
    <<: *graphex
    command: >-
      worker --coordinator coordinator-1:7420,coordinator-2:7420 --token-file /invitation/worker-token --wait 10m
      ${GRAPHEX_WORKER_FLAGS:-}
    volumes: ["invitation:/invitation:ro"]
    networks: [work]
    depends_on:
      invite: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD, graphex, health, --coordinator, "coordinator-1:7420,coordinator-2:7420", --token-file, /invitation/worker-token]
      interval: 30s
      timeout: 20s

networks:
  # etcd has no password here, so only the coordinators share its network.
  records: {internal: true}
  work:

volumes:
  etcd-1:
  etcd-2:
  etcd-3:
  data:
  invitation:
