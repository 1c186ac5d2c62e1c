name: book

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu # torch without 3 GB of CUDA

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      PARADIGMLIB_CHROMIUM: google-chrome # comes with the runner
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Install
        run: make .venv/dev.stamp
      - name: Restore the data sets and pretrained models
        uses: actions/cache@v4
        with:
          path: |
            ~/.cache/paradigmlib/data
            ~/.cache/huggingface
          key: data-${{ hashFiles('paradigmlib/datasets/*.tsv', 'notebooks/10_*.ipynb') }}
          restore-keys: data-
      - name: Download the real data
        run: .venv/bin/paradigmlib data --all
      - name: Test
        run: PARADIGMLIB_DATA="$HOME/.cache/paradigmlib/data" make test
      - name: Build the site from the stored outputs
        run: make site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: _build/html

  # To publish, choose GitHub Actions as the source under Settings > Pages,
  # and set the repository variable PUBLISH_SITE to true.
  publish:
    if: github.ref == 'refs/heads/main' && vars.PUBLISH_SITE == 'true'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
