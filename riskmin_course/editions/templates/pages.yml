name: pages

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - run: python -m pip install -r requirements.txt
      - run: jupyter-book build . -W -n --keep-going
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  publish:
    if: github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

  # Colab opens only notebooks that stand in a repository. This replaces the branch
  # generated-notebooks by the site's plain notebooks, to which the Colab buttons lead.
  colab:
    needs: publish
    runs-on: ubuntu-latest
    permissions:
      contents: write
    concurrency: colab
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: github-pages
      - name: Push the plain notebooks
        env:
          REMOTE: https://x-access-token:${{ github.token }}@github.com/${{ github.repository }}
        run: |
          tar -xf artifact.tar
          mkdir -p plain && cd plain
          git init --quiet
          git add --all
          git -c user.name=github-actions -c user.email=github-actions@github.com \
            commit --quiet --allow-empty -m "Generate the plain notebooks"
          git push --force "$REMOTE" HEAD:refs/heads/generated-notebooks
