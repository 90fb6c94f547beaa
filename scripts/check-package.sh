#!/usr/bin/env bash
# Installs Contrail outside the checkout, from `npm pack` and from this repository's git URL, and runs the demo of each.
set -euo pipefail
checkout=$(git rev-parse --show-toplevel)
scratch=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$scratch"' EXIT

check() {
  cd "$(mktemp -d "$scratch/user-XXXX")"
  echo '{}' > package.json
  npm install --no-audit --no-fund --loglevel=error "$1"
  node -e "require.resolve('contrail/schema.graphql')"

  node_modules/.bin/contrail serve --demo --port 0 > greeting &
  server=$!
  for _ in $(seq 120); do grep -q /graphql greeting && break; sleep 0.5; done
  url=$(grep -o 'http://[^/]*' greeting | head -1)
  curl -fsS --retry 60 --retry-delay 1 --retry-all-errors -o /dev/null "$url/readyz" 2> /dev/null
  curl -fsS -G "$url/graphql" -H 'content-type: application/json' \
    --data-urlencode 'query={ airspace { states { callsign } } }' | grep -E '"callsign":"[A-Z]' > /dev/null
  curl -fsS -G "$url/graphql" -H 'content-type: application/json' \
    --data-urlencode 'query={ dataRange { from } }' | grep -E '"from":"2' > /dev/null
  for page in '' main.js map-worker.js countries.json graphiql/main.js; do curl -fsS -o /dev/null "$url/$page"; done
  kill "$server"
  wait "$server"
  server=
  echo "Installed from $1, the demo serves the API and the map."
}

cd "$checkout"
npm pack --loglevel=error --pack-destination "$scratch" > /dev/null
check "$scratch"/contrail-*.tgz
check "git+file://$checkout"
