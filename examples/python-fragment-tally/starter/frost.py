frosty = 0
