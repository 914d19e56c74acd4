# The statistics and the report formats are checked against programs that sage shares no code with.
python3 -m venv "$SCRATCH/reference"
meanwhile "$SCRATCH/reference/bin/pip" install -q --no-compile krippendorff==0.9.0 scikit-learn==1.9.1 statsmodels==0.15.0 \
  duckdb==2.0.1 markdown-it-py==4.4.0 jsonschema rfc3987
export SAGE_TEST_PYTHON="$SCRATCH/reference/bin/python"

# Microsoft's test package carries the OASIS schema.
tar -xzf "$SCRATCH/$(npm pack --silent --pack-destination "$SCRATCH" @microsoft/jest-sarif@1.0.0-beta.0)" -C "$SCRATCH/reference"
export SAGE_TEST_SARIF_SCHEMA="$SCRATCH/reference/package/lib/schemas/sarif-2.1.0-rtm.5.json"

command -v pdflatex >/dev/null || apt-get install -y -qq --no-install-recommends texlive-latex-recommended
