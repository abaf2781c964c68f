name: Release
on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  # Drafts a release with the archives, for a maintainer to publish.
  archives:
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with: {distribution: temurin, java-version: 25}
      - run: mvn -B package -Dquick -DskipTests -Pjlink
      - name: Check that the tag names the version that was built
        run: test -f "dist/target/cdpmux-${GITHUB_REF_NAME#v}.tar.gz"
      - name: Draft the release
        working-directory: dist/target
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          for archive in cdpmux-*-jlink.*; do mv "$archive" "${archive/jlink/linux-x86_64}"; done
          sha256sum cdpmux-*.tar.gz cdpmux-*.zip >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes cdpmux-*.tar.gz cdpmux-*.zip SHA256SUMS
