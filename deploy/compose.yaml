# FSRANK_HOME=/srv/fsrank FSRANK_USER="$(id -u):$(id -g)" docker compose -f deploy/compose.yaml up -d
services:
  fsrank:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    # The server listens on loopback only, which a published port could not reach.
    network_mode: host
    user: ${FSRANK_USER:?the owner of the folder, as UID:GID}
    environment:
      HOME: /tmp
    volumes:
      - ${FSRANK_HOME:?an existing folder for the repository}:/data
    init: true
    restart: unless-stopped
