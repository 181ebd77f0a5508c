for number; do sum=$((sum + number)); done
echo "$sum"
