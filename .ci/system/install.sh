# The current long-term release of Node, from the npm package that repackages the official builds.
meanwhile npm install --silent --prefix "$SCRATCH/lts" --ignore-scripts --no-audit --no-fund "node-linux-$(node -p process.arch)@${SAGE_LTS:-24}"
export SAGE_TEST_LTS_NODE="$SCRATCH/lts/node_modules/node-linux-$(node -p process.arch)/bin/node"
