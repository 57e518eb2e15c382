# Builds terravane.html for a release, attaches it, and publishes it as a static site.
name: App

on:
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: pip install -e ".[app,test]" && npm install --no-package-lock
      - run: python tools/build_app.py terravane.html
      - run: pytest -q tests/app
      - uses: actions/upload-artifact@v4
        with:
          name: app
          path: terravane.html
      - run: mkdir site && cp terravane.html site/index.html && cp terravane.html site/
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

  attach:
    needs: build
    if: github.event_name == 'release'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: app
      - run: gh release upload "$GITHUB_REF_NAME" terravane.html --clobber --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}

  # In the repository's settings, Pages must come from Actions and take deployments from tags.
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
