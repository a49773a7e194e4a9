# Prints the mean of the first column.
{ total += $1 }
END {
  if (NR == 0) {
    print "no input" > "/dev/stderr"
    exit 1
  }
  print total / NR
}
