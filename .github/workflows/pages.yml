# Lints and tests every pull request and every push to main, and publishes main to GitHub Pages if
# both pass. In the repository's settings, set Pages' source to GitHub Actions.
name: Test and deploy

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      # The published graphs are not in this repository. Tests that read them skip and log the path.
      ALLOW_MISSING_SHARED_DATA: "true"
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          cache: npm
      - run: rustup toolchain install 1.100 --profile minimal --component clippy,rustfmt
      - run: rustup default 1.100
      - run: npm run lint
      - run: npm test
      # `npm test` built dist/, so the deployed files are the tested files.
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  deploy:
    needs: test
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
