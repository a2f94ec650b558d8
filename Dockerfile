# The bundle is plain JavaScript, so it is built once, on the builder's own architecture.
FROM --platform=$BUILDPLATFORM node:24-trixie-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN node scripts/bundle.js /app

# Node and its libraries, with no shell and no package manager.
FROM gcr.io/distroless/nodejs24-debian13:nonroot
LABEL org.opencontainers.image.title="fairlead" org.opencontainers.image.licenses="Apache-2.0"
COPY --from=build /app /app
USER 65532:65532
ENTRYPOINT ["/nodejs/bin/node", "/app/dist/fairlead.js"]
CMD ["--help"]
