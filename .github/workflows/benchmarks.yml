name: Benchmarks

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: benchmarks-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  engines:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        target: [node, chromium, firefox, webkit]
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # The runner has Chrome and Firefox.
      - if: matrix.target == 'webkit'
        run: sudo apt-get update && sudo apt-get install -y --no-install-recommends webkit2gtk-driver xvfb xauth
      - if: matrix.target == 'chromium'
        run: echo 'CHROMIUM_PATH=google-chrome' >> "$GITHUB_ENV"
      - name: Headline cases
        run: npm run --silent bench -- --target "$TARGET" --quick --out "$RUNNER_TEMP/new"
      - name: Compare with the base, on the same machine
        if: github.event_name == 'pull_request'
        shell: bash
        run: |
          git worktree add "$RUNNER_TEMP/base" HEAD^
          npm --prefix "$RUNNER_TEMP/base" run --silent bench -- --target "$TARGET" --quick --out "$RUNNER_TEMP/old"
          npm run --silent bench:compare -- "$RUNNER_TEMP/old" "$RUNNER_TEMP/new" | tee -a "$GITHUB_STEP_SUMMARY"
      - name: JIT modes and collection
        if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
        run: >-
          npm run --silent bench -- --target "$TARGET" --jit all,baseline,none --gc
          --filter '^(field/|kernel/pairing|hdmr18/(sign|verify) ).*bls12-381' --out "$RUNNER_TEMP/new/jit"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: run-${{ matrix.target }}
          path: ${{ runner.temp }}/new

  farms:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { farm: browserstack, prefix: BROWSERSTACK }
          - { farm: lambdatest, prefix: LT }
          - { farm: saucelabs, prefix: SAUCE }
    env:
      # Sauce Labs is driven over WebDriver, so it also needs the page published (see docs/benchmarks.md).
      READY: ${{ secrets[format('{0}_ACCESS_KEY', matrix.prefix)] != '' && (matrix.farm != 'saucelabs' || vars.BENCH_PAGE_URL != '') }}
    steps:
      - if: env.READY == 'true'
        uses: actions/checkout@v4
        with:
          persist-credentials: false
      - if: env.READY == 'true'
        uses: actions/setup-node@v4
        with:
          node-version: 20
      - if: env.READY == 'true'
        run: node scripts/ready.mjs
      - if: env.READY == 'true'
        env:
          FARM: ${{ matrix.farm }}
          PAGE_URL: ${{ matrix.farm == 'saucelabs' && vars.BENCH_PAGE_URL || '' }}
          BROWSERSTACK_USERNAME: ${{ secrets.BROWSERSTACK_USERNAME }}
          BROWSERSTACK_ACCESS_KEY: ${{ secrets.BROWSERSTACK_ACCESS_KEY }}
          LT_USERNAME: ${{ secrets.LT_USERNAME }}
          LT_ACCESS_KEY: ${{ secrets.LT_ACCESS_KEY }}
          SAUCE_USERNAME: ${{ secrets.SAUCE_USERNAME }}
          SAUCE_ACCESS_KEY: ${{ secrets.SAUCE_ACCESS_KEY }}
        run: npm run --silent bench -- --target "$FARM" --quick ${PAGE_URL:+--page-url "$PAGE_URL"} --out "$RUNNER_TEMP/new"
      - if: ${{ !cancelled() && env.READY == 'true' }}
        uses: actions/upload-artifact@v4
        with:
          name: run-${{ matrix.farm }}
          path: ${{ runner.temp }}/new

  report:
    if: ${{ !cancelled() }}
    needs: [engines, farms]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/download-artifact@v4
        with:
          pattern: run-*
          path: ${{ runner.temp }}/runs
      - run: |
          npm ci --ignore-scripts
          find "$RUNNER_TEMP/runs" -name report.json -exec npm run --silent bench:merge -- --out "$RUNNER_TEMP/report" {} +
      - uses: actions/upload-artifact@v4
        with:
          name: report
          path: ${{ runner.temp }}/report
