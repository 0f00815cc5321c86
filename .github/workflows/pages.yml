name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - uses: actions/cache@v4
        with:
          path: .cache/site
          key: notebooks-${{ github.sha }}
          restore-keys: notebooks-
      - id: pages
        uses: actions/configure-pages@v5
      - run: make
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}/
          # Readers cannot open a private repository, so the site must not point at one.
          REPO_URL: ${{ !github.event.repository.private && format('{0}/{1}', github.server_url, github.repository) || '' }}
          SOLUTIONS: ${{ vars.SOLUTIONS || 'true' }}
          TORCH_INDEX: https://download.pytorch.org/whl/cpu
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site
      - uses: actions/upload-artifact@v4
        with:
          name: notebooks
          path: site/**/*.ipynb
          if-no-files-found: error

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4

  # Colab opens notebooks only from GitHub. The branch is one commit, replaced each time, so a
  # solution that leaves the site leaves the branch too.
  colab:
    needs: deploy
    if: ${{ !github.event.repository.private }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: notebooks
      - name: Push the site's notebooks to the colab branch
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          git init --initial-branch colab
          git add .
          git -c user.name='github-actions[bot]' \
              -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
              commit --message "Publish the notebooks of $GITHUB_SHA"
          git push --force "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" colab
