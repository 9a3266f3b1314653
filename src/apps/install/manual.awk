# Turns a text of --help into roff. An indented line is an example, or a term and its meaning with
# two spaces between them, or more of the meaning above.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    gsub(/\^/, "\\(ha", text)
    while (sub(/`/, "\\fB", text)) sub(/`/, "\\fR", text)
    return "\\&" text
}

function begin(kind, request) {
    if (block == "example") print ".EE\n.RE"
    block = kind
    if (request) print request
}

{
    match($0, /^ */)
    indent = RLENGTH
    text = substr($0, indent + 1)
    gap = match(text, /   */)
    left = substr(text, 1, gap - 1)
    right = substr(text, gap + RLENGTH)
}

!text { begin(""); next }

sub(/^Usage: /, "", text) {
    begin("usage", ".HP 4\n.B")
    print escaped(text)
    next
}

!indent && text ~ /^[A-Z][^`]*:$/ && block != "prose" {
    begin("", ".SS")
    print escaped(substr(text, 1, length(text) - 1))
    next
}

!indent {
    if (block != "prose") begin("prose", ".PP")
    print escaped(text)
    next
}

block == "example" || (indent == 2 && text ~ /^(gridstep|mpirun|srun)[ -]/) {
    if (block != "example") begin("example", ".RS 2\n.EX")
    print escaped(substr($0, 3))
    next
}

indent <= 4 {
    begin("term", ".TP 9\n.B")
    print escaped(gap ? left : text)
    if (gap) print escaped(right)
    column = gap ? length($0) - length(right) : 0
    next
}

# A row of a small table inside a meaning has a line to itself.
gap && indent > column {
    print ".br\n.B\n" escaped(left) "\n\\(en\n" escaped(right) "\n.br"
    next
}

{ print escaped(text) }

END { begin("") }
