name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly

jobs:
  nightly:
    runs-on: ubuntu-latest
    timeout-minutes: 150
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - name: Restore counterexamples and the last results
        uses: actions/cache/restore@v4
        with:
          path: |
            .boundcheck
            nightly/previous.json
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nightly-
      - run: make nightly
        timeout-minutes: 135
      - name: Write the job summary
        if: always()
        run: cat nightly/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: nightly/
      - name: Make tonight's results the next baseline
        if: always()
        run: cp nightly/results.json nightly/previous.json
      # A failing night is the one whose counterexamples matter most.
      - name: Keep counterexamples and results
        uses: actions/cache/save@v4
        if: always()
        with:
          path: |
            .boundcheck
            nightly/previous.json
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
