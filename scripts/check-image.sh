#!/usr/bin/env bash
# Builds the Dockerfile with buildah and runs the image: the demo, then a store in the data volume across a restart.
# Needs root, buildah, debootstrap and curl, but no Docker engine or image registry: the base image is assembled from
# Debian and this machine's Node.js.
# Usage: check-image.sh [DEBIAN_ROOT], where DEBIAN_ROOT is a directory that caches debootstrap's output between runs.
set -euo pipefail
scratch=$(mktemp -d)
debian_root=$(realpath -m "${1:-$scratch/debian}")
cd "$(dirname "$0")/.."
server_pid=
trap '[ -z "$server_pid" ] || stop_server; rm -rf --one-file-system "$scratch"' EXIT
trap 'echo "Failed at line $LINENO: $BASH_COMMAND" >&2' ERR
set -o errtrace

# The OCI format has no HEALTHCHECK.
export BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker
run_buildah() {
  buildah --root "$scratch/storage" --runroot "$scratch/run" --storage-driver vfs "$@"
}

# Like node:26-trixie-slim, it has npm and the user `node`, and no compiler.
build_base_image() {
  local base root node_prefix
  base=$(run_buildah from scratch)
  root=$(run_buildah mount "$base")
  node_prefix=$(node -p 'path.resolve(process.execPath, "../..")')
  [ -d "$debian_root" ] || debootstrap --variant=minbase --include=libatomic1 trixie "$debian_root" > /dev/null
  cp -a "$debian_root/." "$root"
  rm -rf "$root/var/cache/apt" "$root/var/lib/apt/lists"
  install -d "$root/usr/local/lib/node_modules"
  cp -a "$node_prefix"/bin/{node,npm} "$root/usr/local/bin"
  cp -a "$node_prefix/lib/node_modules/npm" "$root/usr/local/lib/node_modules"
  chroot "$root" useradd --uid 1000 --create-home node
  if [ -n "${NODE_EXTRA_CA_CERTS:-}" ]; then
    cp "$NODE_EXTRA_CA_CERTS" "$root/etc/extra-ca.pem"
    run_buildah config --env NODE_EXTRA_CA_CERTS=/etc/extra-ca.pem "$base"
  fi
  run_buildah config --env PATH=/usr/local/bin:/usr/sbin:/usr/bin --env npm_config_update_notifier=false "$base"
  run_buildah commit --quiet --rm "$base" localhost/node-base > /dev/null
}

# A chroot shares this machine's network, so the server must not bind to the image's default of 0.0.0.0.
run_in_container() {
  run_buildah run --env CONTRAIL_HOST=127.0.0.1 --env "CONTRAIL_PORT=${port:-0}" "$container" -- "$@"
}

start_server() {
  : > "$scratch/stdout"
  run_in_container sh -c 'echo $$; exec contrail serve --port 0 "$@"' sh "$@" > "$scratch/stdout" &
  server_job=$!
  for _ in $(seq 120); do grep -q /graphql "$scratch/stdout" && break; sleep 0.5; done
  server_pid=$(head -1 "$scratch/stdout")
  url=$(grep -o -m 1 'http://[^/]*' "$scratch/stdout")
  port=${url##*:}
  curl -fs --retry 60 --retry-delay 1 --retry-all-errors -o /dev/null "$url/readyz"
}

stop_server() {
  kill "$server_pid"
  server_pid=
  wait "$server_job"
}

# Usage: expect_response QUERY PATTERN
expect_response() {
  local response
  response=$(curl -sS -G "$url/graphql" -H 'content-type: application/json' --data-urlencode "query=$1")
  [[ $response =~ $2 ]] || { echo "The response to $1 does not match $2: $response" >&2; return 1; }
}

build_base_image
run_buildah build --quiet --pull-never --build-arg NODE_IMAGE=localhost/node-base --tag localhost/contrail .
container=$(run_buildah from --pull-never localhost/contrail)
mapfile -t health_check < <(run_buildah inspect --type image localhost/contrail |
  node -p 'JSON.parse(fs.readFileSync(0)).Docker.config.Healthcheck.Test.slice(1).join("\n")')

start_server --demo
[ "$(stat -c %u "/proc/$server_pid")" = 1000 ]
for page in '' main.js map-worker.js countries.json graphiql/main.js; do curl -fsS -o /dev/null "$url/$page"; done
expect_response '{ airspace { states { callsign } } }' '"callsign":"[A-Z]'
during="{ from: \"$(date -Is -d '-1 hour')\", to: \"$(date -Is -d '-10 minutes')\" }"
expect_response "{ flights(during: $during) { nodes { callsign } } }" '"callsign":"[A-Z]'
run_in_container "${health_check[@]}"
stop_server

# The demo's store is temporary; this one is in the volume.
start_server
run_in_container sh -ec '
  contrail simulate --during 2026-01-01T12:00:00Z/2026-01-01T12:01:00Z --receivers 1 > /tmp/lines.sbs
  contrail import /tmp/lines.sbs --receiver roof --timezone UTC
  contrail token link' > /dev/null
stop_server
run_in_container sh -c 'test -O /data/store-*.duckdb'
# The volume is mounted over /data, which stays empty in the container's own file system.
[ -z "$(ls -A "$(run_buildah mount "$container")/data")" ]
start_server
expect_response '{ dataRange { from } }' '"from":"2026-01-01T'
stop_server
echo 'The image serves the map, live data and history as the user node, and its volume retains the store.'
