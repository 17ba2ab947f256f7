# The code in the manual, for the tests that run it.

checkout=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")

# write_blocks LANGUAGE SUFFIX: puts each such block in a file here, and prints the files' names.
write_blocks() {
  awk -v fence='```'"$1" -v suffix="$2" '
    $0 == "```" { file = "" }
    file { print > file }
    $0 == fence { file = "block" ++count "." suffix; print file }' "$checkout/README.md" "$checkout"/docs/*.md
}

# block_with LANGUAGE SUFFIX TEXT: prints the first block that holds TEXT.
block_with() {
  cat "$(grep -lF "$3" $(write_blocks "$1" "$2") | head -1)"
}
