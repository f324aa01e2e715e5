# Publishes the site from the records in figures/, which needs no GPU. It fails if one is stale.
name: Pages
on:
  push:
    branches: [main]
  workflow_dispatch:

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
      # The tools and builds of the browser part. The workbook goes by content, so an old copy is safe.
      - uses: actions/cache@v5
        with:
          path: ~/.cache/cuda-workbook/web
          key: web-${{ hashFiles('src/**', 'chapters/*/exercises/*') }}
          restore-keys: web-
      # As root, the launcher installs what it needs without asking.
      - run: sudo XDG_CACHE_HOME="$HOME/.cache" ./workbook build --recorded --strict
      - run: sudo chown -R "$USER" "$HOME/.cache"
      # `build` only warns if it had to leave the browser part out.
      - run: test -f build/html/_run/kit.json
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/html

  deploy:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
