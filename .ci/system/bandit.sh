# The screens use Bandit when it is on the PATH. It stays off it here, so that only its own test sees it.
apt-get install -y -qq python3-venv >/dev/null
python3 -m venv "$SCRATCH/bandit"
meanwhile "$SCRATCH/bandit/bin/pip" install -q 'bandit[sarif]'
export SAGE_TEST_BANDIT=$SCRATCH/bandit/bin
