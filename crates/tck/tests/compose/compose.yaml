# whoami answers every request with 200, which is all that the control API asks of a backend whose flags never change.
services:
  backend:
    image: traefik/whoami:v1.10
    command: ["--port", "8080"]
    ports: ["8080"]
  proxy:
    image: traefik/whoami:v1.10
    ports: ["80"]
