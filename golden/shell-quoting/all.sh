#!/bin/bash
# A comment keeps <ud:v>.
printf '%s\n' <ud:v> '<ud:v>' "<ud:v>" <ud:empty> "$HOME<ud:v>" "$(echo <ud:v>)"
printf '%s\n' {1..<ud:n|int>} $((<ud:n|int> + 1)) "${none:-<ud:v|base64>}" <ud:v|sh> '<ud::v>'
cat <<A; cat <<'B'
<ud:v>
A
<ud:v>
B
