# Copy to .github/workflows/ in your module's repository. Set the variable BOWLINE_PACKAGE to the path of Bowline's
# packed file there, such as ./tools/bowline.tgz, or to Bowline's git URL, which takes about a minute longer.
name: Test the module
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    env:
      BOWLINE_PACKAGE: ${{ vars.BOWLINE_PACKAGE }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: hashicorp/setup-terraform@v3
      - uses: actions/cache@v4
        with:
          path: ~/.cache/bowline/tools
          key: bowline-tools-${{ runner.os }}-${{ runner.arch }}
      - name: Install Bowline
        run: |
          npm install --allow-git=root --prefix "$RUNNER_TEMP/bowline" "$BOWLINE_PACKAGE"
          echo "$RUNNER_TEMP/bowline/node_modules/.bin" >> "$GITHUB_PATH"
      - name: Test
        run: |
          bowline install
          KUBE_CONFIG_PATH=$(bowline cluster up)
          export KUBE_CONFIG_PATH
          terraform init
          terraform test
      - if: always()
        run: bowline cluster down
