# shellcheck shell=bash
# Completion for wattle. Commands, options and schemes come from the program itself.

# The words that may follow WORD... as part of a command's name.
_wattle_commands() {
    local program=$1
    case ${*:2} in
    "") "$program" help | sed -n '/^Commands:$/,/^$/s/^  \([a-z]*\).*/\1/p' && echo help ;;
    key) "$program" help | sed -n 's/^  key \([a-z]*\) .*/\1/p' ;;
    ledger) "$program" help ledger | sed -n '/^Commands:$/,/^$/s/^  \([a-z]*\).*/\1/p' ;;
    esac
}

_wattle() {
    local program=${1/#\~/$HOME} typed=$2 before=$3 word command=() choices
    # Readline makes a word of the sign in --scheme=NAME.
    [[ $typed != = ]] || typed=
    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word != help ]] || continue
        _wattle_commands "$program" "${command[@]}" | grep -qxF -- "$word" || break
        command+=("$word")
    done
    case $before in
    -s | --scheme) choices=$("$program" list | awk '$3 ~ /^[0-9]$/ { print $1 }') ;;
    --format) choices="pem der raw hex jwk age c" ;;
    --form) choices="seed expanded both" ;;
    --prehash) choices="SHA2-256 SHA2-384 SHA2-512 SHA3-256 SHA3-384 SHA3-512 SHAKE-128 SHAKE-256" ;;
    --encoding) choices="UTF-8 WINDOWS-1252 UTF-16LE" ;;
    --layout) choices="compact full-keys" ;;
    --for) choices="ledger firmware handshake realtime" ;;
    *)
        if [[ $typed == -* ]]; then
            choices=$("$program" help "${command[@]}" | sed -n 's/^  ... \(--[a-z-]*\).*/\1/p')
            choices+=" --help"
        else
            choices=$(_wattle_commands "$program" "${command[@]}")
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$typed")
} 2>/dev/null

complete -o default -F _wattle wattle
