if [ "$1" -le 20 ]; then echo small; else echo large; fi
