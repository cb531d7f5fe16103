# Publishes the package and the container image for a tag such as v1.2.3. actionlint checks it, but it has never run.
name: Release

on:
  push:
    tags: ['v[0-9]+.[0-9]+.[0-9]+']

permissions:
  contents: read

concurrency: release

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  # Both are built and started before either is published, and with no right to publish.
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Build the package
        run: |
          npm ci --ignore-scripts
          # Provenance needs the package to name the repository that built it.
          npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          mkdir release
          npm pack --pack-destination release
      - name: Build the image
        run: |
          docker build --tag pinledger --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
          docker save --output release/image.tar pinledger
      - name: Check that both start, and have the tag's version
        run: |
          npm install --global ./release/pinledger-*.tgz
          diff <(echo "${GITHUB_REF_NAME#v}") <(pinledger --version)
          diff <(echo "${GITHUB_REF_NAME#v}") <(docker run --rm pinledger --version)
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: release

  package:
    needs: [test, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      id-token: write # npm's trusted publishing, in place of a stored token
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: npm publish ./pinledger-*.tgz --access public

  image:
    needs: [test, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      packages: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - env:
          TOKEN: ${{ github.token }}
        run: |
          image="ghcr.io/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}"
          docker load --input image.tar
          docker tag pinledger "$image"
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          docker push "$image"
