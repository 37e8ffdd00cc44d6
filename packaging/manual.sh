#!/usr/bin/env bash
# manual.sh WATTLE SCDOC FOLDER: writes a man page for each command, from its help.
set -euo pipefail
here=$(dirname "$0") wattle=$1 scdoc=$2 folder=$3

# page SUMMARY [WORD...]: also those of the commands below this one.
page() {
    local name help line
    name=$(echo wattle "${@:2}" | tr ' ' -)
    help=$("$wattle" help "${@:2}")
    {
        awk -v name="$name" -v summary="$1" -f "$here/manual.awk" <<<"$help"
        if (($# == 1)); then
            cat "$here/wattle.1.scd"
        else
            printf '\n# SEE ALSO\n\n*wattle*(1)\n'
        fi
    } | "$scdoc" >"$folder/man1/$name.1"
    if grep -E "^('|\.[\\]&)" "$folder/man1/$name.1" >&2; then
        echo "$name: roff would drop these lines" >&2
        exit 1
    fi
    while IFS= read -r line; do
        # shellcheck disable=SC2086 # a command may be two words
        page "${line##*  }" "${@:2}" ${line%%  *}
    done < <(sed -n '/^Commands:$/,/^$/s/^  //p' <<<"$help")
}

rm -rf "$folder"
mkdir -p "$folder/man1" "$folder/man3"
page "post-quantum signatures and key exchange"
"$scdoc" <"$here/wattle.3.scd" >"$folder/man3/wattle.3"
