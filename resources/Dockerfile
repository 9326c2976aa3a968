# One agent for each container. From the root of the checkout:
#   docker build -f resources/Dockerfile -t apus .
FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm pack --pack-destination /tmp

FROM node:24-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates git openssh-client tini \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /tmp/apus-*.tgz /tmp/
RUN npm install --global --ignore-scripts /tmp/apus-*.tgz
RUN install -d -o node -g node -m 700 /state /workspace
USER node
ENV APUS_STATE_DIR=/state APUS_WORKSPACE_DIR=/workspace
VOLUME ["/state", "/workspace"]
HEALTHCHECK CMD ["apus", "gateway", "status", "--check"]
ENTRYPOINT ["tini", "--", "apus"]
CMD ["gateway", "run"]
