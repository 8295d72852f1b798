#compdef steadylight
# The program knows its commands and options. Where it offers none, zsh offers files.
local -a offers=(${(f)"$(steadylight complete "${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
compset -P '*='
compadd -a offers || _files
