sum=0
for number; do sum=$((sum + number)); done
echo "$sum"
