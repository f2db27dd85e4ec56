# A file that a team also uses for its own development stack.
name: flags-dev
services:
  backend:
    build: {context: ., tags: ["flags-backend:latest"]}
    image: flags-backend:dev
    container_name: flags-backend
    networks: {default: {aliases: [flags]}, company: null}
    ports: ["28080:8080", "0.0.0.0:28081:8080", "127.0.0.2:28016:8016", "53/udp"]
    volumes: ["data:/data", "on-disk:/disk", "licences:/licences:ro"]
  job:
    image: flags-backend
    network_mode: container:flags-backend
    volumes_from: ["container:flags-backend:ro"]
  proxy: {build: .}
  second-proxy: {image: flags-dev-proxy}
  database: {image: postgres}
volumes:
  data: {name: flags-dev-data}
  on-disk: {driver_opts: {type: none, o: bind, device: /srv/flags}}
  licences: {name: flags-licences, external: true}
networks:
  default: {name: flags-dev-net, ipam: {config: [{subnet: 10.5.0.0/16}]}}
  company: {external: true}
