for word; do letters+=${word:0:1}; done
echo "${letters^^}"
