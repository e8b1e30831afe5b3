# Prints each reference in a PTX file, and each instruction that uses one, less
# its types: compilers move the same bits under different ones.
$2 ~ /^\.(tex|surf)ref$/ { print }
$1 == "mov.u64" { handles[$2] = $3 }
$1 ~ /^(tex|tld4|suld|sust)\./ {
  operation = $1
  gsub(/\.(v[24]|[bsuf](8|16|32))/, "", operation)
  sub(/^[^[]*\[/, "")
  name = $1 in handles ? handles[$1] : $1
  sub(/[,;]$/, "", name)
  # A helper's parameter is a register.
  sub(/^%.*/, "parameter", name)
  print operation, name
}
