# A private Docker engine, bubblewrap, and one local image with Python, Node and Go for both.
apt-get install -y -qq --no-install-recommends docker.io bubblewrap debootstrap >/dev/null

export SAGE_TEST_ROOTFS=$SCRATCH/rootfs SAGE_TEST_IMAGE=sage-test:local DOCKER_HOST=unix://$SCRATCH/engine/docker.sock

# It leaves the host's networking alone.
mkdir -p "$SCRATCH/engine"
echo '{}' >"$SCRATCH/engine/daemon.json"
setsid dockerd --config-file "$SCRATCH/engine/daemon.json" -H "$DOCKER_HOST" --pidfile "$SCRATCH/engine/pid" \
  --data-root "$SCRATCH/engine/data" --exec-root "$SCRATCH/engine/exec" \
  --iptables=false --ip6tables=false --bridge=none --ip-forward=false --ip-masq=false \
  >"$SCRATCH/engine/log" 2>&1 </dev/null &
stop_engine() {
  local pid
  pid=$(cat "$SCRATCH/engine/pid") && kill "$pid" && timeout 30 tail --pid="$pid" -f /dev/null
  # A container on the host's network leaves this mounted.
  umount "$SCRATCH/engine/exec/netns/default" 2>/dev/null
}
CLEANUP+=(stop_engine)

make_image() {
  # Compiling Go's test packages once, beside the download, spares every test from doing it.
  mkdir -p "$SCRATCH/warm"
  printf 'module warm\n' >"$SCRATCH/warm/go.mod"
  printf 'package warm\nimport "testing"\nfunc TestWarm(t *testing.T) {}\n' >"$SCRATCH/warm/warm_test.go"
  (cd "$SCRATCH/warm" && GOCACHE=$SCRATCH/go-cache CGO_ENABLED=0 go test -trimpath -vet=off ./... >/dev/null) &
  warming=$!

  debootstrap --variant=minbase --include=python3,python3-pytest,git bookworm "$SAGE_TEST_ROOTFS" >/dev/null
  rm -rf "${SAGE_TEST_ROOTFS:?}"/{var/cache/apt/archives/*.deb,var/lib/apt/lists/*_*,usr/share/{doc,locale}}
  cp "$(node -p process.execPath)" "$SAGE_TEST_ROOTFS/usr/local/bin/node"
  mkdir "$SAGE_TEST_ROOTFS/usr/local/go"
  tar -C "$(go env GOROOT)" -ch --exclude=testdata --exclude=src/cmd --exclude=./test --exclude=./api . |
    tar -C "$SAGE_TEST_ROOTFS/usr/local/go" -x
  ln -s ../go/bin/go "$SAGE_TEST_ROOTFS/usr/local/bin/go"
  wait "$warming"
  mv "$SCRATCH/go-cache" "$SAGE_TEST_ROOTFS/opt/go-cache"

  docker info >/dev/null || { cat "$SCRATCH/engine/log"; false; }
  tar -C "$SAGE_TEST_ROOTFS" -c . |
    docker import -c 'ENV GOCACHE=/opt/go-cache CGO_ENABLED=0 GOFLAGS="-trimpath -vet=off"' - "$SAGE_TEST_IMAGE" >/dev/null
}
meanwhile make_image
