# Semgrep's own SARIF is read in a test. It runs there on local rules, with no network.
python3 -m venv "$SCRATCH/semgrep"
meanwhile "$SCRATCH/semgrep/bin/pip" install -q --no-compile semgrep
export SAGE_TEST_SEMGREP=$SCRATCH/semgrep/bin
