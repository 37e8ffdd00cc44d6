# A command's help as scdoc. Set `name` and `summary`.
function escaped(text) {
    gsub(/[\\*_]/, "\\\\&", text)
    # To roff, a line that begins with one of these is a request, so empty bold type goes first.
    if (text ~ /^['.]/) return "**" text
    return text ~ /^[^A-Za-z0-9\\]/ ? "\\" text : text
}

function verbatim(wanted) {
    if (wanted != in_verbatim) print "```"
    in_verbatim = wanted
}

function heading(title) {
    verbatim(0)
    if (title != section) printf "\n# %s\n\n", title
    section = title
}

BEGIN {
    in_verbatim = 0
    printf "%s(1)\n\n# NAME\n\n%s - %s\n", name, name, escaped(summary)
    heading("SYNOPSIS")
}

section == "SYNOPSIS" && NF > 0 {
    verbatim(1)
    print substr($0, length("usage: ") + 1)
    next
}

section == "SYNOPSIS" { heading("DESCRIPTION"); next }

NF == 0 { verbatim(0); print ""; after_blank = 1; next }

/^[A-Z][a-z ]*:$/ { heading(toupper(substr($0, 1, length($0) - 1))); after_blank = 0; next }

/^  (-.,|   ) --/ {
    heading("OPTIONS")
    match($0, /--[a-z-]+( [A-Z][^ ]*)?/)
    spelling = substr($0, 1, RSTART + RLENGTH - 1)
    meaning = substr($0, RSTART + RLENGTH)
    sub(/^ +/, "", spelling)
    sub(/^ +/, "", meaning)
    printf "*%s*\n\t%s\n\n", spelling, escaped(meaning)
    next
}

/^ / {
    verbatim(1)
    gsub(/\\/, "&&")
    print substr($0, 3)
    after_blank = 0
    next
}

{
    if (after_blank && section != "DESCRIPTION") heading("NOTES")
    verbatim(0)
    print escaped($0)
}

END { verbatim(0) }
