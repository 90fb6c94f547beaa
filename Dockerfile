# Debian, because DuckDB's binary is built against glibc.
ARG NODE_IMAGE=node:26-trixie-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN --mount=type=cache,target=/root/.npm npm ci --ignore-scripts --prefer-offline --no-audit
COPY . .
# Optional dependencies stay: they hold the native binaries.
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit

FROM ${NODE_IMAGE}
WORKDIR /app
# Node.js reads package.json at run time, as the user `node`, whatever mode the checkout's umask gave it.
COPY --chmod=644 package.json LICENSE NOTICE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN chmod +x dist/src/cli/main.js \
  && ln -s /app/dist/src/cli/main.js /usr/local/bin/contrail \
  && install -d -m 700 -o node -g node /data

USER node
VOLUME /data
# On this address a caller without a token may do nothing, unless CONTRAIL_ANONYMOUS says so.
ENV CONTRAIL_HOST=0.0.0.0 CONTRAIL_DATA=/data
EXPOSE 4000
HEALTHCHECK --interval=10s --start-period=2m \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.CONTRAIL_PORT ?? 4000}/readyz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["contrail"]
CMD ["serve"]
