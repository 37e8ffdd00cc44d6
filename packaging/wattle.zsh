#compdef wattle
# Commands, options and schemes come from the program itself.

local program=${~words[1]} word
local -a command described

# Sets `described` to the words that may follow `command` as part of its name.
_wattle_commands() {
    case $command in
    ('') described=(${(f)"$($program help | sed -n '/^Commands:$/,/^$/{
                s/^  key .*/key:inspect, convert and manage keys/p; s/^  \([a-z]*\)  */\1:/p;}')"}) ;;
    (key) described=(${(f)"$($program help | sed -n 's/^  key \([a-z]*\)  */\1:/p')"}) ;;
    (ledger) described=(${(f)"$($program help ledger |
                sed -n '/^Commands:$/,/^$/s/^  \([a-z]*\)  */\1:/p')"}) ;;
    (*) described=() ;;
    esac
    described=(${(u)described})
} 2>/dev/null

_wattle_commands
for word in ${words[2,CURRENT-1]:#help}; do
    (($described[(I)${(b)word}:*])) || break
    command+=($word)
    _wattle_commands
done

local before=$words[CURRENT-1]
compset -P '--[a-z-]##=' && before=${IPREFIX%=}
case $before in
(-s|--scheme)
    compadd -M 'm:{a-z}={A-Z}' -- ${(f)"$($program list | awk '$3 ~ /^[0-9]$/ { print $1 }')"} ;;
(--format) compadd pem der raw hex jwk age c ;;
(--form) compadd seed expanded both ;;
(--prehash) compadd SHA{2,3}-{256,384,512} SHAKE-{128,256} ;;
(--encoding) compadd UTF-8 WINDOWS-1252 UTF-16LE ;;
(--layout) compadd compact full-keys ;;
(--for) compadd ledger firmware handshake realtime ;;
(*)
    if [[ $PREFIX == -* ]]; then
        described=(${(f)"$($program help $command 2>/dev/null |
            sed -n 's/^  ... \(--[a-z-]*\)\( [A-Z][^ ]*\)\{0,1\}  */\1:/p')"} '--help:tell more')
        _describe option described
    elif (($#described)); then
        _describe command described
    else
        _files
    fi ;;
esac
