FROM node:22-bookworm-slim AS base
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git tini \
  && rm -rf /var/lib/apt/lists/*
ENV PINLEDGER_TOOLS_DIR=/opt/pinledger/tools
WORKDIR /opt/pinledger

FROM base AS build
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts
# The versions pinned in src/host/releases.ts, from their makers, with checksums verified.
RUN node dist/bin/pinledger.js doctor --install && chmod -R a+rX tools

FROM base
COPY --from=build /opt/pinledger/package.json /opt/pinledger/app.yml ./
COPY --from=build /opt/pinledger/node_modules node_modules
COPY --from=build /opt/pinledger/tools tools
COPY --from=build /opt/pinledger/presets presets
COPY --from=build /opt/pinledger/dist dist
# The service installs the Kyverno that a configuration names beside the pinned tools.
RUN install -d -o node -g node /data /cache tools
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000 PINLEDGER_DATA_DIR=/data PINLEDGER_CACHE_DIR=/cache
# The user "node", by number so that Kubernetes can tell that it is not root.
USER 1000:1000
VOLUME ["/data", "/cache"]
EXPOSE 3000
HEALTHCHECK CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
# tini reaps the tools of a worker that was killed.
ENTRYPOINT ["tini", "--", "node", "/opt/pinledger/dist/bin/pinledger.js"]
CMD ["serve"]
